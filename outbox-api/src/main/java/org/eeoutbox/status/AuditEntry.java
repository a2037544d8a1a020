package org.eeoutbox.status;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One action by an operator.
 *
 * @param tenant that of the events which it concerned; null for an action on a whole topic
 * @param eventId null for an action on a topic
 * @param events how many events a topic's discard or an erasure covered
 * @param detail the lane, the resend or the token that it concerns
 */
public record AuditEntry(
        long id,
        Instant at,
        String operator,
        String action,
        @Nullable String topic,
        @Nullable String tenant,
        @Nullable UUID eventId,
        @Nullable Long events,
        @Nullable String detail,
        @Nullable String reason) {
    /** Each part that is not null must match. Both times are included. */
    public record Filter(
            @Nullable String operator,
            @Nullable String action,
            @Nullable String topic,
            @Nullable String tenant,
            @Nullable UUID eventId,
            @Nullable Instant from,
            @Nullable Instant to) {
        /** For any tenant, event and time. */
        public Filter(@Nullable String operator, @Nullable String action, @Nullable String topic) {
            this(operator, action, topic, null, null, null, null);
        }
    }
}
