package org.eeoutbox.store;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a turn records as it gives its lane back.
 *
 * @param outcomes of the batch's first entries, with no gaps; the rest are left as they were
 * @param batchLimit for the next turn
 */
public record Settlement(
        boolean fromHeld,
        List<Outcome> outcomes,
        int batchLimit,
        @Nullable Stall stall) {

    /** The destination was unavailable, and no event is to blame. */
    public record Stall(String reason, Duration retryIn) {}
}
