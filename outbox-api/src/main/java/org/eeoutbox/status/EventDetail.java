package org.eeoutbox.status;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of an event, but for its payload and headers.
 *
 * @param size of payload and headers, in bytes
 * @param behind the event that a held one waits for
 * @param held the number of later events of its key that are held
 * @param receiver the one that took it in; null for an event of this outbox
 * @param deliveries one for each destination and consumer, once it is in the log
 * @param attempts the latest hundred that failed, newest first
 * @param audit likewise
 */
public record EventDetail(
        EventSummary event,
        String source,
        @Nullable String payloadVersion,
        @Nullable String traceparent,
        String contentType,
        int size,
        @Nullable UUID behind,
        long held,
        @Nullable String receiver,
        List<Delivery> deliveries,
        List<Attempt> attempts,
        List<AuditEntry> audit) {
    public record Attempt(
            Instant at,
            @Nullable String destination,
            @Nullable String consumer,
            String node,
            String error,
            String stackTrace) {}
}
