package org.eeoutbox.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One topic's state.
 *
 * @param counts over all of its lanes, so an event counts once for each that has yet to get it
 * @param paused whether all of its destinations are
 * @param node the node that last had its lane
 * @param stall null unless one of its destinations is unavailable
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
