package org.eeoutbox.internal.lane;

import org.jspecify.annotations.Nullable;

/**
 * A lane that has been claimed for its next turn, by a move or by the turn before. That turn starts at once.
 *
 * @param current whether the claim's lane was read as it was claimed
 */
public record NextTurn(
        Claim claim, boolean current, @Nullable ReadAhead batch) {}
