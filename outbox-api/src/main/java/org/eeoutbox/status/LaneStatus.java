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
        @Nullable Queue queue) {

    /** A broker's queue, as it was at a time. */
    public record Queue(long messages, int consumers, Instant at) {}

    /** A paused lane keeps the reason of its last stall, but is not being tried. */
    public boolean stalled() {
        return stall != null && !paused && !leftOver;
    }

    public boolean is(Endpoint.Kind kind) {
        return endpoint.kind() == kind;
    }
}
