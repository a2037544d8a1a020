package org.eeoutbox.status;

import java.util.List;

/** The state of the whole outbox, across all nodes. */
public record Status(List<TopicStatus> topics) {

    public Counts total() {
        return topics.stream().map(TopicStatus::counts).reduce(Counts.NONE, Counts::plus);
    }
}
