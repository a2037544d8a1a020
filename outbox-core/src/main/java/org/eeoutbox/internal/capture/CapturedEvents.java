package org.eeoutbox.internal.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.CaptureSettings;
import org.eeoutbox.internal.format.Foreign;
import org.eeoutbox.internal.receive.Received;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Headers;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.tail.CapturedRow;
import org.eeoutbox.spi.Incoming;
import org.jspecify.annotations.Nullable;

/** Makes rows of the log of another outbox's rows. The database takes each, and one that cannot be sent as it came is marked to be parked. */
final class CapturedEvents {
    /** What is kept of a row that the log cannot hold. */
    private static final int BEGINNING = 1 << 20;

    private static final Payload NONE = Payload.of("", "text/plain");
    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    private final CaptureSettings capture;
    private final String source;

    /** Most rows have the headers of the row before. */
    private Written last = new Written(Map.of(), null);

    private record Written(
            Map<String, Object> headers, @Nullable String json) {}

    CapturedEvents(CaptureSettings capture) {
        this.capture = capture;
        source = "/" + capture.name();
    }

    Received of(CapturedRow row) {
        var flaws = new ArrayList<String>();
        Optional.ofNullable(row.flaw()).ifPresent(flaws::add);
        String key = row.key() == null
                        || row.key().isEmpty()
                        || !holds(flaws, () -> Text.check("key", row.key(), EventRules.MAX_NAME_LENGTH))
                ? null
                : row.key();
        Map<String, Object> headers = Foreign.pack(row, key, capture.format());
        String topic = row.topic();
        if (topic == null || !EventRules.isTopic(topic)) {
            holds(flaws, () -> EventRules.checkTopic(row.topic()));
            topic = capture.name();
        }
        UUID id = id(row);
        headers.remove("id", id.toString());

        byte[] body = row.body();
        String json = toJson(headers, flaws);
        if (size(body, json) > Incoming.MAX_BYTES) {
            flaws.add(
                    0,
                    "The row has " + size(body, json)
                            + " bytes, which the log cannot hold, and this is only its beginning");
            body = body == null ? null : Arrays.copyOf(body, Math.min(body.length, BEGINNING));
            headers.replaceAll((name, value) -> value instanceof String text ? Text.clip(text, 4000) : value);
            json = toJson(headers, flaws);
        }
        Payload payload = body == null ? NONE : Received.payload(body, null);
        Instant time = row.time() != null
                        && row.time().isAfter(Instant.EPOCH)
                        && row.time().isBefore(LATEST)
                ? row.time()
                : null;
        return new Received(
                new RawEvent(id, topic, type(row), source, key, null, null, trace(row), json, payload), time, (int)
                        size(body, json));
    }

    private static boolean holds(List<String> flaws, Runnable rule) {
        try {
            rule.run();
            return true;
        } catch (OutboxException e) {
            flaws.add(e.getMessage());
            return false;
        }
    }

    private @Nullable String toJson(Map<String, Object> headers, List<String> flaws) {
        if (!flaws.isEmpty()) {
            headers.put(Headers.UNREADABLE, Text.line(flaws.get(0), 500));
        }
        Written known = last;
        if (!headers.equals(known.headers())) {
            String json = Headers.toJsonUnchecked(headers);
            known = new Written(Map.copyOf(headers), json == null ? null : Text.clip(json, Integer.MAX_VALUE));
            last = known;
        }
        return known.json();
    }

    private static long size(byte @Nullable [] body, @Nullable String headers) {
        return (body == null ? 0L : body.length) + (headers == null ? 0 : headers.getBytes(UTF_8).length);
    }

    /** An id that is no UUID gives the same one each time. Another table may have that id too, so the table counts. */
    private UUID id(CapturedRow row) {
        String given = row.id();
        if (given == null || given.isBlank()) {
            return UUID.randomUUID();
        }
        return EventIds.parse(given)
                .orElseGet(() -> UUID.nameUUIDFromBytes((capture + source + "\0" + given).getBytes(UTF_8)));
    }

    /** The other tools send a row whatever its type or its trace, so neither parks it. */
    private static String type(CapturedRow row) {
        return holds(
                        new ArrayList<>(),
                        () -> EventRules.checkName("type", requireNonNullElse(row.type(), EventRules.NO_TYPE)))
                ? requireNonNullElse(row.type(), EventRules.NO_TYPE)
                : EventRules.NO_TYPE;
    }

    private static @Nullable String trace(CapturedRow row) {
        return holds(new ArrayList<>(), () -> EventRules.traceparent(row.traceparent()))
                ? EventRules.traceparent(row.traceparent())
                : null;
    }
}
