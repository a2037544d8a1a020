package org.eeoutbox.internal.rules;

import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.jspecify.annotations.Nullable;

/** Checks a whole event. Every refusal is an {@link OutboxException} that names the part and the rule. */
public final class EventRules {
    public static final int MAX_NAME_LENGTH = 255;

    /** The type of a received message that has none. */
    public static final String NO_TYPE = "(none)";

    private static final String RESERVED = "activemq.";

    private static final int MAX_TOPIC_LENGTH = 200;
    private static final Pattern TRACEPARENT = Pattern.compile("[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}");

    private final int maxPayloadBytes;

    private final Headers.Names headerNames;

    /** Events that follow each other often have the same headers. Threads may overwrite each other's, which only costs time. */
    private Parsed last = new Parsed(null, Map.of());

    private record Parsed(@Nullable String json, Map<String, Object> headers) {}

    public EventRules(int maxPayloadBytes) {
        this(maxPayloadBytes, Headers.Names.PORTABLE);
    }

    private EventRules(int maxPayloadBytes, Headers.Names headerNames) {
        this.maxPayloadBytes = maxPayloadBytes;
        this.headerNames = headerNames;
    }

    /** A handler also gets the headers of other people's messages, whatever their names. */
    public EventRules forHandlers() {
        return new EventRules(maxPayloadBytes, Headers.Names.ANY);
    }

    /** Checks the event and returns it in the form in which it is sent. */
    public Envelope open(RawEvent event, Instant time, long position) {
        checkTopic(event.topic());
        checkName("type", event.type());
        checkName("source", event.source());
        if (event.key() != null) {
            Text.check("key", event.key(), MAX_NAME_LENGTH);
        }
        if (event.tenant() != null) {
            checkName("tenant", event.tenant());
        }
        String version = given(event.payloadVersion());
        if (version != null) {
            checkName("payload version", version);
        }
        return new Envelope(
                event.id(),
                event.type(),
                event.source(),
                time,
                position,
                event.key(),
                event.tenant(),
                version,
                traceparent(given(event.traceparent())),
                headers(event.headers()),
                Payloads.check(event.payload(), maxPayloadBytes));
    }

    private Map<String, Object> headers(@Nullable String json) {
        Parsed known = last;
        if (!Objects.equals(json, known.json())) {
            known = new Parsed(json, Map.copyOf(Headers.parse(json, headerNames)));
            last = known;
        }
        return known.headers();
    }

    /** An SQL producer's library often writes an empty text for none. A key or a tenant is not guessed at so. */
    private static @Nullable String given(@Nullable String text) {
        return text == null || text.isBlank() ? null : text;
    }

    /** Returns it in its standard form. */
    public static @Nullable String traceparent(@Nullable String given) {
        String clean = given == null ? null : given.strip().toLowerCase(Locale.ROOT);
        if (clean != null && !TRACEPARENT.matcher(clean).matches()) {
            throw new OutboxException("The traceparent " + Text.quote(given)
                    + " is not a W3C trace context: 00-<32 hex digits>-<16 hex digits>-<2 hex digits>");
        }
        return clean;
    }

    /** Checks an event that is not in the log yet. */
    public Envelope check(RawEvent event) {
        return open(event, Instant.EPOCH, 0);
    }

    /** Returns the payload as it is sent: text for JSON and text types, and otherwise bytes. */
    public Payload checkPayload(Payload payload) {
        return Payloads.check(payload, maxPayloadBytes);
    }

    /** Returns the original with the converted message's type, headers and payload, checked like a published event's. */
    public Envelope reshape(Envelope original, Envelope converted) {
        checkName("type", converted.type());
        return original.withType(converted.type())
                .withHeaders(Headers.parse(Headers.toJson(converted.headers()), headerNames))
                .withPayload(Payloads.check(converted.payload(), maxPayloadBytes));
    }

    public static boolean isTopic(String topic) {
        return isPortable(topic) && !topic.startsWith(RESERVED);
    }

    public static void checkTopic(@Nullable String topic) {
        if (topic == null || !isPortable(topic)) {
            throw new OutboxException("The topic " + Text.quote(topic) + " is not valid: use 1 to 200 of the"
                    + " characters A-Z a-z 0-9 . _ - and start with a letter or digit");
        }
        if (topic.startsWith(RESERVED)) {
            throw new OutboxException("The topic " + Text.quote(topic) + " is reserved: activemq.* is the broker's");
        }
    }

    /** Whether every common broker takes it literally as a destination's name. It runs for each event, where a pattern is slow. */
    private static boolean isPortable(String topic) {
        if (topic.isEmpty() || topic.length() > MAX_TOPIC_LENGTH) {
            return false;
        }
        for (int index = 0; index < topic.length(); index++) {
            char c = topic.charAt(index);
            boolean letterOrDigit = c < 0x80 && Character.isLetterOrDigit(c);
            if (!letterOrDigit && (index == 0 || (c != '.' && c != '_' && c != '-'))) {
                return false;
            }
        }
        return true;
    }

    public static void checkInboxKey(@Nullable String consumer, @Nullable String eventId) {
        checkName("consumer name", consumer);
        Text.check("event id", eventId, MAX_NAME_LENGTH);
    }

    /** Checks a short, single-line label. */
    public static void checkName(String what, @Nullable String name) {
        if (name == null || name.isBlank()) {
            throw new OutboxException("The " + what + " is missing or blank");
        }
        Text.check(what, name, MAX_NAME_LENGTH);
        for (int index = 0; index < name.length(); index++) {
            if (Character.isISOControl(name.charAt(index))) {
                throw new OutboxException("The " + what + " " + Text.quote(name) + " contains a control character");
            }
        }
    }

    public static UUID checkId(@Nullable UUID id) {
        if (id == null) {
            throw new OutboxException("The event's id is null");
        }
        return id;
    }
}
