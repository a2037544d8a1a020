package org.eeoutbox.internal.audit;

import java.util.UUID;
import org.eeoutbox.status.Endpoint;
import org.jspecify.annotations.Nullable;

/** What an action was done to, as the audit trail records it. */
public record Subject(
        @Nullable String topic,
        @Nullable String tenant,
        @Nullable Long position,
        @Nullable UUID eventId,
        @Nullable Long events,
        @Nullable String detail) {
    /** The position is null for an event that is not in the log. */
    public static Subject event(String topic, @Nullable String tenant, @Nullable Long position, UUID id) {
        return new Subject(topic, tenant, position, id, null, null);
    }

    public static Subject topic(String topic) {
        return new Subject(topic, null, null, null, null, null);
    }

    /** A number of a topic's events, up to a position. */
    public static Subject eventsThrough(String topic, long position, long events) {
        return new Subject(topic, null, position, null, events, null);
    }

    public static Subject eventsOf(String topic, @Nullable String tenant, long events) {
        return new Subject(topic, tenant, null, null, events, null);
    }

    /** The detail of an action on the events of one type at a consumer. */
    public static String ofType(String lane, String type) {
        return lane + ": type " + type;
    }

    /** The same, on one lane. */
    public Subject at(@Nullable Endpoint endpoint) {
        return endpoint == null ? this : new Subject(topic, tenant, position, eventId, events, endpoint.toString());
    }

    /** Something other than events, such as a resend or a token. */
    public static Subject described(@Nullable String topic, String detail) {
        return new Subject(topic, null, null, null, null, detail);
    }
}
