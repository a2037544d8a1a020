package org.eeoutbox.internal.lane;

import java.util.UUID;

/**
 * This node's lease on a lane, for one batch. Every write that follows the claim is conditional on the token.
 *
 * @param claimedAt on this node's clock, and no later than the start of the lease
 */
public record Claim(DueLane due, UUID token, long claimedAt) {
    public Lane lane() {
        return due.lane();
    }
}
