package org.eeoutbox.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.bind.Jsonb;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.UUID;
import org.eeoutbox.Event;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.rules.Headers;
import org.eeoutbox.internal.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** Turns an application's event into a checked row. */
public final class Serializer {
    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    private static final UUID UNSET = new UUID(0, 0);

    private final Jsonb jsonb;
    private final String source;
    private final EventRules rules;

    public Serializer(Jsonb jsonb, String source, int maxPayloadBytes) {
        this.jsonb = jsonb;
        this.source = source;
        rules = new EventRules(maxPayloadBytes);
    }

    /** The default source of an application's events. */
    public static String sourceOf(String application) {
        return "/" + URLEncoder.encode(application, UTF_8);
    }

    public RawEvent serialize(@Nullable Event event) {
        if (event == null) {
            throw new OutboxException("The event is null");
        }
        Instant notBefore = event.notBefore();
        if (notBefore != null && (notBefore.isBefore(Instant.EPOCH) || notBefore.isAfter(LATEST))) {
            throw new OutboxException("The notBefore time " + notBefore + " is not between the years 1970 and 9999");
        }
        var raw = new RawEvent(
                event.id() == null ? newId() : event.id(),
                event.topic(),
                event.type(),
                source,
                event.key(),
                event.tenant(),
                event.payloadVersion(),
                event.traceparent(),
                Headers.toJson(event.headers()),
                payload(event.payload()));
        if (raw.id().equals(UNSET)) {
            throw new OutboxException("The event's id is all zeros. Inboxes would skip every such event but the first");
        }
        Instant expiry = rules.check(raw).expiresAt();
        if (expiry != null && notBefore != null && !expiry.isAfter(notBefore)) {
            throw new OutboxException("The event would expire at " + expiry + ", and is not due until " + notBefore);
        }
        return raw;
    }

    private @Nullable Payload payload(@Nullable Object value) {
        if (value == null || value instanceof Payload) {
            return (Payload) value;
        }
        if (value instanceof CharSequence json) {
            return Payload.of(json.toString(), Payload.JSON);
        }
        if (value instanceof byte[]) {
            throw new OutboxException("A payload of bytes needs a content type: use payload(bytes, contentType)");
        }
        try {
            return Payload.of(jsonb.toJson(value), Payload.JSON);
        } catch (RuntimeException | StackOverflowError e) {
            throw new OutboxException(
                    "JSON-B cannot write the payload, a " + value.getClass().getName() + ": "
                            + Failure.of(e).summary(),
                    e);
        }
    }

    /** A version 7 UUID: the time in milliseconds over a random UUID's first 48 bits. */
    private static UUID newId() {
        UUID random = UUID.randomUUID();
        long high = (System.currentTimeMillis() << 16) | 0x7000 | (random.getMostSignificantBits() & 0x0FFF);
        return new UUID(high, random.getLeastSignificantBits());
    }
}
