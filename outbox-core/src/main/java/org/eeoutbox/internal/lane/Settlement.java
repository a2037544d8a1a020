package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.ArrayList;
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

    /** The outcomes before the first that is missing. */
    static List<Outcome> leading(@Nullable Outcome[] outcomes) {
        var known = new ArrayList<Outcome>();
        for (Outcome outcome : outcomes) {
            if (outcome == null) {
                break;
            }
            known.add(outcome);
        }
        return known;
    }

    /** The lane cannot go on for now. */
    public record Stall(String reason, Duration retryIn) {}
}
