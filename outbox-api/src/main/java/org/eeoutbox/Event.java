package org.eeoutbox;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/**
 * An event to publish. It is immutable: each method that takes a value returns a changed copy.
 *
 * <p>Nothing is checked until {@link OutboxService#publish}, where a refusal also rolls the transaction back.
 */
public final class Event {
    private final String topic;
    private final String type;
    private @Nullable UUID id;
    private @Nullable Object payload;
    private @Nullable String key;
    private @Nullable String tenant;
    private @Nullable String payloadVersion;
    private @Nullable String traceparent;
    private @Nullable Instant notBefore;
    private Map<String, Object> headers = Map.of();

    private Event(String topic, String type) {
        this.topic = topic;
        this.type = type;
    }

    /**
     * Starts an event.
     *
     * @param topic where it goes: by default, the queue of this name
     * @param type what happened, such as {@code PaymentCaptured}
     */
    public static Event of(String topic, String type) {
        return new Event(topic, type);
    }

    /**
     * Gives the event this id in place of a new one, so that a request which is retried publishes the same event again.
     * Handlers and inboxes apply an id once, so two different events must never have the same.
     */
    public Event id(@Nullable UUID value) {
        return with(copy -> copy.id = value);
    }

    public @Nullable UUID id() {
        return id;
    }

    /** Sets the payload: a string is JSON text, a {@link Payload} is taken as it is, anything else goes to JSON-B. */
    public Event payload(Object value) {
        return with(copy -> copy.payload = value);
    }

    /** Sets the payload to these bytes. JSON and {@code text/*} types are sent as text. */
    public Event payload(byte[] bytes, String contentType) {
        return payload(Payload.of(bytes, contentType));
    }

    public @Nullable Object payload() {
        return payload;
    }

    /** Sets the key. Events of one topic and key stay in order; an event without a key waits for no other. */
    public Event key(@Nullable String value) {
        return with(copy -> copy.key = value);
    }

    public Event key(long value) {
        return key(Long.toString(value));
    }

    public Event key(UUID value) {
        return key(value.toString());
    }

    public @Nullable String key() {
        return key;
    }

    public Event tenant(@Nullable String value) {
        return with(copy -> copy.tenant = value);
    }

    public @Nullable String tenant() {
        return tenant;
    }

    /** Sets the version of the payload's shape, for consumers that handle several. */
    public Event payloadVersion(String value) {
        return with(copy -> copy.payloadVersion = value);
    }

    public Event payloadVersion(int value) {
        return payloadVersion(Integer.toString(value));
    }

    public @Nullable String payloadVersion() {
        return payloadVersion;
    }

    /** Sets the W3C trace context that travels with the event, in place of the publisher's own. */
    public Event traceparent(@Nullable String value) {
        return with(copy -> copy.traceparent = value);
    }

    public @Nullable String traceparent() {
        return traceparent;
    }

    /** Delays the event until this time on the database's clock. It takes its place in the order when it is due. */
    public Event notBefore(Instant time) {
        return with(copy -> copy.notBefore = time);
    }

    public @Nullable Instant notBefore() {
        return notBefore;
    }

    /** Adds a header, such as {@code x-request-id}. The value is a String, Boolean, Integer, Long or Double. */
    public Event header(String name, Object value) {
        var more = new LinkedHashMap<>(headers);
        more.put(name, value);
        return with(copy -> copy.headers = Collections.unmodifiableMap(more));
    }

    /** Sets the message's {@code JMSCorrelationID}, of up to 255 characters. */
    public Event correlationId(String value) {
        return header(Envelope.CORRELATION_ID, value);
    }

    /** Sets the message's priority, from 0 to 9. A broker may let it pass earlier messages, also those of its key. */
    public Event priority(int value) {
        return header(Wire.PRIORITY, value);
    }

    /** Lets the broker drop the message from this time on. The outbox itself delivers the event however late it is. */
    public Event expiresAt(Instant time) {
        // Saturated, so that publish is what refuses a time that is out of range.
        return header(Wire.EXPIRY, TimeUnit.MILLISECONDS.convert(Duration.between(Instant.EPOCH, time)));
    }

    /** Says where replies should go: {@code queue:name} or {@code topic:name}. A bare name is a queue's. */
    public Event replyTo(String destination) {
        return header(Wire.REPLY_TO, destination);
    }

    public Map<String, Object> headers() {
        return headers;
    }

    public String topic() {
        return topic;
    }

    public String type() {
        return type;
    }

    private Event with(Consumer<Event> change) {
        var copy = new Event(topic, type);
        copy.id = id;
        copy.payload = payload;
        copy.key = key;
        copy.tenant = tenant;
        copy.payloadVersion = payloadVersion;
        copy.traceparent = traceparent;
        copy.notBefore = notBefore;
        copy.headers = headers;
        change.accept(copy);
        return copy;
    }

    /** Leaves out key, headers and payload, which do not belong in a log. */
    @Override
    public String toString() {
        return "Event[" + topic + ", " + type + "]";
    }
}
