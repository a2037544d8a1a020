package org.eeoutbox.status;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event in any state, without its payload.
 *
 * @param position null until it is in the log
 * @param state the one that most needs attention, if it has several lanes
 * @param dueAt when a scheduled or retrying event is tried next
 * @param resolvedAt when it was sent, applied, logged, discarded or erased
 */
public record EventSummary(
        UUID id,
        @Nullable Long position,
        String topic,
        String type,
        @Nullable String key,
        @Nullable String tenant,
        State state,
        Instant publishedAt,
        @Nullable Instant dueAt,
        @Nullable Instant resolvedAt) {}
