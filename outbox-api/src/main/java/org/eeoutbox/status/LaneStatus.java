package org.eeoutbox.status;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one destination, consumer or receiver of a topic.
 *
 * @param from what a receiver takes its messages from
 * @param node the node that last had it
 * @param stall null unless what it needs is unavailable
 * @param leftOver whether its application runs without its route, handlers or receiver
 * @param removable whether no running node has it, and it is left over or has work that no node does
 * @param queue null unless a broker has told of it lately
 * @param lagBytes how much of its log a database has beyond a capture; null unless that has been measured lately
 * @param types those whose events a consumer has passed over, by name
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
        @Nullable Long lagBytes,
        List<Type> types) {
    /**
     * The events of one type that a consumer has passed over.
     *
     * @param type empty for all beyond the first thousand that it has never taken
     * @param missed those that wait for an operator, since it used to take the type
     * @param ignored how often it has passed one over quietly
     */
    public record Type(String type, long missed, long ignored) {}

    /** A broker's queue, as it was at a time. */
    public record Queue(long messages, int consumers, Instant at) {}

    /** A paused lane keeps the reason of its last stall, but is not being tried. */
    public boolean stalled() {
        return stall != null && !paused && !leftOver;
    }

    /** The events that wait for an operator to rewind or dismiss their types. */
    public long missed() {
        return types.stream().mapToLong(Type::missed).sum();
    }

    /** Whether it is a receiver that reads another outbox's table, and whose events have topics of their own. */
    public boolean isCapture() {
        return from != null && from.matches("(debezium|tram|mongodb):.*");
    }

    public boolean is(Endpoint.Kind kind) {
        return endpoint.kind() == kind;
    }
}
