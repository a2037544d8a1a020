/** The transport for Kafka. */
@NullMarked
package org.eeoutbox.internal.kafka;

import org.jspecify.annotations.NullMarked;
