package org.eeoutbox.status;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which parked events are meant. Each part that is not null must match exactly.
 *
 * @param from the earliest time of parking
 * @param to the latest time of parking
 * @param at the consumer or destination at which they are parked
 */
public record ParkedFilter(
        @Nullable String topic,
        @Nullable String type,
        @Nullable String key,
        @Nullable String tenant,
        @Nullable String cause,
        @Nullable Instant from,
        @Nullable Instant to,
        @Nullable List<UUID> ids,
        @Nullable Endpoint at)
        implements Serializable {
    public static final ParkedFilter ALL = new ParkedFilter(null, null, null, null, null, null, null, null);

    /** At any consumer or destination. */
    public ParkedFilter(
            @Nullable String topic,
            @Nullable String type,
            @Nullable String key,
            @Nullable String tenant,
            @Nullable String cause,
            @Nullable Instant from,
            @Nullable Instant to,
            @Nullable List<UUID> ids) {
        this(topic, type, key, tenant, cause, from, to, ids, null);
    }

    public static ParkedFilter ofIds(List<UUID> ids) {
        return new ParkedFilter(null, null, null, null, null, null, null, List.copyOf(ids));
    }

    public ParkedFilter at(@Nullable Endpoint endpoint) {
        return new ParkedFilter(topic, type, key, tenant, cause, from, to, ids, endpoint);
    }

    /** Leaves out events that were parked, or parked again, after this time. */
    public ParkedFilter until(Instant time) {
        return new ParkedFilter(
                topic, type, key, tenant, cause, from, to != null && to.isBefore(time) ? to : time, ids, at);
    }
}
