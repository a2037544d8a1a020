package org.eeoutbox.publish;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.eeoutbox.Payload;
import org.eeoutbox.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code outbox_pending}. Its mapping is in {@code pending.xml}: with annotations, an application's unit
 * that scans its archive or lists this class would adopt the table, and could drop it.
 *
 * <p>The column {@code seq} is left to the database: ids handed out in blocks would reorder events between nodes.
 */
public final class PendingEvent {
    // Public, or Hibernate warns at each start that the mapping names fields which it cannot find.
    public String id;
    public String topic;
    public String type;
    public @Nullable String key;
    public @Nullable String tenant;
    public String source;
    public @Nullable String payloadVersion;
    public @Nullable String traceparent;
    public String contentType;
    public @Nullable String headers;
    public @Nullable String text;
    public byte @Nullable [] bytes;
    // EclipseLink passes a time as local time, which is ambiguous for an hour each autumn.
    public @Nullable Long dueEpochMillis;

    @SuppressWarnings("NullAway.Init") // JPA asks for it, but no row is ever read.
    public PendingEvent() {}

    PendingEvent(RawEvent event, @Nullable Instant notBefore) {
        Payload payload = requireNonNull(event.payload());
        id = event.id().toString();
        topic = event.topic();
        type = event.type();
        key = event.key();
        tenant = event.tenant();
        source = event.source();
        payloadVersion = event.payloadVersion();
        traceparent = event.traceparent();
        contentType = payload.contentType();
        headers = event.headers();
        text = payload.isText() ? payload.text() : null;
        bytes = payload.isText() ? null : payload.bytes();
        // Rounded up, so that it is never early.
        dueEpochMillis = notBefore == null ? null : notBefore.plusNanos(999_999).toEpochMilli();
    }
}
