package org.eeoutbox.status;

import java.time.Instant;
import java.util.List;

/**
 * The state of the whole outbox, across all nodes.
 *
 * @param at the database's time
 * @param topics with their counts over all lanes
 * @param scheduledExact false if so many events are scheduled that their numbers are from the last count, or too low
 */
public record Status(
        Instant at, List<TopicStatus> topics, List<LaneStatus> lanes, List<Trouble> troubles, boolean scheduledExact) {
    public Counts total() {
        return topics.stream().map(TopicStatus::counts).reduce(Counts.NONE, Counts::plus);
    }
}
