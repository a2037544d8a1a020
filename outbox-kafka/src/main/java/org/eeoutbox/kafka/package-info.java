/** The transport for Kafka. */
@NullMarked
package org.eeoutbox.kafka;

import org.jspecify.annotations.NullMarked;
