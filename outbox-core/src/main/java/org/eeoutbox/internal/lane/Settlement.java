package org.eeoutbox.internal.lane;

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
        List<Outcome> outcomes, int batchLimit, @Nullable Stall stall) {

    /** The lane cannot go on for now. */
    public record Stall(String reason, Duration retryIn) {}
}
