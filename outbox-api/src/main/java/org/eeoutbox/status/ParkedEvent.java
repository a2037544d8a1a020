package org.eeoutbox.status;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A parked event, without its payload.
 *
 * @param cause the error, without what differs from one event to the next
 * @param held the number of later events of its key that wait for it
 * @param oldestHeldSeconds the age of the oldest of those, or 0
 */
public record ParkedEvent(
        UUID id,
        long position,
        String topic,
        String type,
        @Nullable String key,
        @Nullable String tenant,
        String cause,
        String error,
        int attempts,
        Instant parkedAt,
        long held,
        long oldestHeldSeconds) {}
