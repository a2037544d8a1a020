package org.eeoutbox.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a topic is sent.
 *
 * @param destination the name of the queue or JMS topic; empty if the kind is NONE
 * @param groupBy what a message group is made of: {@code key}, {@code type}, {@code tenant} or header names; empty for
 *     no groups
 */
public record Route(
        Kind kind,
        String destination,
        String transport,
        @Nullable String converter,
        List<String> groupBy) {
    public static final String DEFAULT_TRANSPORT = "default";

    public enum Kind {
        QUEUE,
        TOPIC,
        /** Events go to the log and no further. */
        NONE
    }

    /** A queue, because a JMS topic without subscribers drops messages. */
    public static Route defaultFor(String topic) {
        return new Route(Kind.QUEUE, topic, DEFAULT_TRANSPORT, null, List.of("key"));
    }
}
