package org.eeoutbox.status;

import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Recent throughput and backlog of all topics, oldest first. */
public record Traffic(long stepSeconds, List<Point> points) {
    /**
     * One step.
     *
     * @param sent or applied, in the step that ends at this time
     * @param waiting at its end
     * @param stuck retrying, held and parked at its end
     */
    public record Point(Instant at, long sent, long waiting, long stuck) {}

    public enum Range {
        HOUR(Duration.ofMinutes(1), 60),
        DAY(Duration.ofMinutes(20), 72);

        private final Duration step;
        private final int steps;

        Range(Duration step, int steps) {
            this.step = step;
            this.steps = steps;
        }

        public Duration step() {
            return step;
        }

        public int steps() {
            return steps;
        }
    }
}
