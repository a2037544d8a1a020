package org.eeoutbox;

import jakarta.jms.Message;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.eeoutbox.internal.wire.DestinationName;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/**
 * An event as it travels: what a {@link Converter} shapes and a consumer receives.
 *
 * @param id the same on every delivery of the event
 * @param source the application that published it
 * @param time when it was published, on the database's clock
 * @param position its place in the log; positions of one key arrive in rising order
 */
public record Envelope(
        UUID id,
        String type,
        String source,
        Instant time,
        long position,
        @Nullable String key,
        @Nullable String tenant,
        @Nullable String payloadVersion,
        @Nullable String traceparent,
        Map<String, Object> headers,
        Payload payload) {

    /** The header that travels as the JMS field of this name. */
    public static final String CORRELATION_ID = Wire.CORRELATION_ID;

    public Envelope {
        headers = Map.copyOf(headers);
    }

    /**
     * Reads an event from a JMS message.
     *
     * @throws OutboxException if the message is not an outbox event or cannot be read
     */
    public static Envelope of(Message message) {
        return EnvelopeReader.read(message);
    }

    public @Nullable String correlationId() {
        return (String) headers.get(CORRELATION_ID);
    }

    /** Null unless the publisher has set one. */
    public @Nullable Integer priority() {
        Long priority = number(Wire.PRIORITY);
        return priority == null ? null : Integer.valueOf(priority.intValue());
    }

    public @Nullable Instant expiresAt() {
        Long millis = number(Wire.EXPIRY);
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }

    /** As {@code queue:name} or {@code topic:name}. */
    public @Nullable String replyTo() {
        Object given = headers.get(Wire.REPLY_TO);
        return given == null
                ? null
                : DestinationName.parse(given.toString()).map(Object::toString).orElse(given.toString());
    }

    // In Kafka and NATS, headers are text.
    private @Nullable Long number(String header) {
        Object value = headers.get(header);
        return value != null && value.toString().matches("\\d{1,18}") ? Long.valueOf(value.toString()) : null;
    }

    public Envelope withType(String newType) {
        return with(newType, headers, payload);
    }

    public Envelope withPayload(Payload newPayload) {
        return with(type, headers, newPayload);
    }

    public Envelope withHeaders(Map<String, Object> newHeaders) {
        return with(type, newHeaders, payload);
    }

    public Envelope withHeader(String name, Object value) {
        var more = new HashMap<>(headers);
        more.put(name, value);
        return withHeaders(more);
    }

    private Envelope with(String newType, Map<String, Object> newHeaders, Payload newPayload) {
        return new Envelope(
                id, newType, source, time, position, key, tenant, payloadVersion, traceparent, newHeaders, newPayload);
    }

    /** Leaves out key, headers and payload, which do not belong in a log. */
    @Override
    public String toString() {
        return "Envelope[" + id + ", " + type + ", position " + position + "]";
    }
}
