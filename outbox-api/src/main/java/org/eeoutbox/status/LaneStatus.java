package org.eeoutbox.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The state of one destination, consumer or receiver of a topic.
 *
 * @param from what a receiver takes its messages from
 * @param node the node that last had it
 * @param stall null unless what it needs is unavailable
 * @param leftOver whether the application that had its route, handlers or receiver has started without them
 * @param removable whether it is left over, or has work that no node does. A topic's first destination never is
 * @param queue null unless a broker has told of it lately
 * @param lagBytes how much of its log a database has beyond a capture; null unless that has been measured lately
 */
public record LaneStatus(
        String topic,
        Endpoint endpoint,
        @Nullable String from,
        Counts counts,
        boolean paused,
        @Nullable String node,
        TopicStatus.@Nullable Stall stall,
        boolean leftOver,
        boolean removable,
        @Nullable Queue queue,
        @Nullable Long lagBytes) {

    /** A broker's queue, as it was at a time. */
    public record Queue(long messages, int consumers, Instant at) {}

    /** A paused lane keeps the reason of its last stall, but is not being tried. */
    public boolean stalled() {
        return stall != null && !paused && !leftOver;
    }

    /** Whether it is a receiver that reads another outbox's table, and whose events have topics of their own. */
    public boolean isCapture() {
        return from != null && from.matches("(debezium|tram|mongodb):.*");
    }

    public boolean is(Endpoint.Kind kind) {
        return endpoint.kind() == kind;
    }
}
