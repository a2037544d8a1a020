/** Takes messages from brokers and from other outboxes into the log. */
@NullMarked
package org.eeoutbox.internal.receive;

import org.jspecify.annotations.NullMarked;
