package org.eeoutbox.internal.relay;

import org.jspecify.annotations.Nullable;

/**
 * A lane that has been claimed for its next turn, by a move or by the turn before. That turn starts at once.
 *
 * @param claimedAt on this node's clock, and no later than the start of the lease
 * @param current whether the claim's lane was read as it was claimed
 */
record Handover(
        Claim claim,
        long claimedAt,
        boolean current,
        @Nullable ReadAhead batch) {
    String key() {
        return claim.lane().key();
    }
}
