/** Decides what runs when, and keeps each topic's own lane. Start at {@code Relay}. */
@NullMarked
package org.eeoutbox.internal.relay;

import org.jspecify.annotations.NullMarked;
