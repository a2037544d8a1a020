package org.eeoutbox.publish;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Cacheable;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.eeoutbox.Payload;
import org.eeoutbox.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code outbox_pending}. An application that has the library in its WAR lists this class in its persistence
 * unit, and has no other use for it.
 *
 * <p>The column {@code seq} is left to the database: ids handed out in blocks would reorder events between nodes.
 */
@Entity(name = "OutboxPendingEvent")
@Table(name = "outbox_pending")
@Cacheable(false)
@SuppressWarnings("UnusedVariable") // The persistence provider reads the fields.
public class PendingEvent {
    @Id
    @Column(name = "event_id")
    private String id;

    @Column(name = "topic")
    private String topic;

    @Column(name = "event_type")
    private String type;

    @Column(name = "event_key")
    private @Nullable String key;

    @Column(name = "tenant")
    private @Nullable String tenant;

    @Column(name = "source")
    private String source;

    @Column(name = "payload_version")
    private @Nullable String payloadVersion;

    @Column(name = "traceparent")
    private @Nullable String traceparent;

    @Column(name = "content_type")
    private String contentType;

    @Column(name = "headers")
    private @Nullable String headers;

    @Column(name = "payload")
    private @Nullable String text;

    @Column(name = "payload_bytes")
    private byte @Nullable [] bytes;

    // EclipseLink passes a time as local time, which is ambiguous for an hour each autumn.
    @Column(name = "due_epoch_ms")
    private @Nullable Long dueEpochMillis;

    protected PendingEvent() {}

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
