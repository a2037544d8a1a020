/** Lists parked events, and replays, replaces and discards them. */
@NullMarked
package org.eeoutbox.internal.parking;

import org.jspecify.annotations.NullMarked;
