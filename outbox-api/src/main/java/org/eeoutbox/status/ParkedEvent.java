package org.eeoutbox.status;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A parked event, without its payload.
 *
 * @param destination where it is parked, unless that is at a consumer
 * @param cause the error, without what differs from one event to the next
 * @param held the number of later events of its key that wait for it
 * @param oldestHeldSeconds the age of the oldest of those, or 0
 */
public record ParkedEvent(
        UUID id,
        long position,
        String topic,
        @Nullable String destination,
        @Nullable String consumer,
        String type,
        @Nullable String key,
        @Nullable String tenant,
        String cause,
        String error,
        int attempts,
        Instant parkedAt,
        long held,
        long oldestHeldSeconds) {

    public Endpoint endpoint() {
        return consumer == null ? Endpoint.destination(requireNonNull(destination)) : Endpoint.consumer(consumer);
    }
}
