/** What the running nodes can serve, and the lanes and receivers that follow from that. Start at {@code Presence}. */
@NullMarked
package org.eeoutbox.internal.release;

import org.jspecify.annotations.NullMarked;
