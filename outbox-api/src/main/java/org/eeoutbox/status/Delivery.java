package org.eeoutbox.status;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What has become of an event at one destination or consumer. Exactly one of these two is given.
 *
 * @param dueAt when a retrying event is tried next
 * @param resolvedAt when it was sent, applied, passed over or discarded
 * @param error that of its last attempt, while it is retrying or parked
 * @param behind the event that a held one waits for
 * @param held the number of later events of its key that are held
 */
public record Delivery(
        @Nullable String destination,
        @Nullable String consumer,
        State state,
        @Nullable Instant dueAt,
        @Nullable Instant resolvedAt,
        @Nullable String error,
        @Nullable UUID behind,
        long held) {

    public Endpoint endpoint() {
        return consumer == null ? Endpoint.destination(requireNonNull(destination)) : Endpoint.consumer(consumer);
    }
}
