/** Decides what runs when. Start at {@code Relay}. */
@NullMarked
package org.eeoutbox.internal.relay;

import org.jspecify.annotations.NullMarked;
