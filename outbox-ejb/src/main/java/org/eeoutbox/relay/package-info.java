/** Moves events to the log and sends them. Plain Java that sees a store, transports and a clock; start at {@code Relay}. */
@NullMarked
package org.eeoutbox.relay;

import org.jspecify.annotations.NullMarked;
