package org.eeoutbox.status;

import java.time.Instant;
import java.util.List;

/**
 * The state of the whole outbox, across all nodes.
 *
 * @param at the database's time
 */
public record Status(Instant at, List<TopicStatus> topics) {
    public Counts total() {
        return topics.stream().map(TopicStatus::counts).reduce(Counts.NONE, Counts::plus);
    }
}
