package org.eeoutbox.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One topic's state.
 *
 * @param node the node that last had its lane
 * @param stall null unless its destination is unavailable
 */
public record TopicStatus(
        String topic,
        Counts counts,
        boolean paused,
        @Nullable String node,
        @Nullable Stall stall) {

    /** A paused topic keeps the reason of its last stall, but is not being tried. */
    public boolean stalled() {
        return stall != null && !paused;
    }

    /** The next attempt is null if it is due now. */
    public record Stall(
            String reason, Instant since, @Nullable Instant nextAttempt) {}
}
