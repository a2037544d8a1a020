package org.eeoutbox.publish;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.Incoming;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code outbox_pending}. Its mapping is in {@code pending.xml}: with annotations, an application's unit
 * that scans its archive or lists this class would adopt the table, and could drop it.
 *
 * <p>The column {@code seq} is left to the database: ids handed out in blocks would reorder events between nodes.
 */
public final class PendingEvent {
    // With private fields and a private constructor, Hibernate generates no classes beside this one. They would need
    // Hibernate on the application's class path, which WildFly gives only to an application that has a unit.
    private String id;
    private String topic;
    private String type;
    private @Nullable String key;
    private @Nullable String tenant;
    private String source;
    private @Nullable String payloadVersion;
    private @Nullable String traceparent;
    private String contentType;
    private @Nullable String headers;
    private @Nullable String text;
    private byte @Nullable [] bytes;
    // EclipseLink passes a time as local time, which is ambiguous for an hour each autumn.
    private @Nullable Long dueEpochMillis;
    // On PostgreSQL it spares the row a trigger, which checks it and finds when it is due. Elsewhere it is not written.
    private @Nullable Integer sizeBytes;

    @SuppressWarnings("NullAway.Init") // JPA asks for it, but no row is ever read.
    private PendingEvent() {}

    public PendingEvent(RawEvent event, @Nullable Instant notBefore) {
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
        long size = (bytes == null ? Text.storedSize("payload", payload.text()) : bytes.length)
                + (headers == null ? 0 : Text.storedSize("headers", headers));
        sizeBytes = notBefore == null && size <= Incoming.MAX_BYTES ? (int) size : null;
    }

    // Without these, Hibernate warns at each start that the mapping names what it cannot find.

    public String getId() {
        return id;
    }

    public String getTopic() {
        return topic;
    }

    public String getType() {
        return type;
    }

    public @Nullable String getKey() {
        return key;
    }

    public @Nullable String getTenant() {
        return tenant;
    }

    public String getSource() {
        return source;
    }

    public @Nullable String getPayloadVersion() {
        return payloadVersion;
    }

    public @Nullable String getTraceparent() {
        return traceparent;
    }

    public String getContentType() {
        return contentType;
    }

    public @Nullable String getHeaders() {
        return headers;
    }

    public @Nullable String getText() {
        return text;
    }

    public byte @Nullable [] getBytes() {
        return bytes;
    }

    public @Nullable Long getDueEpochMillis() {
        return dueEpochMillis;
    }

    public @Nullable Integer getSizeBytes() {
        return sizeBytes;
    }
}
