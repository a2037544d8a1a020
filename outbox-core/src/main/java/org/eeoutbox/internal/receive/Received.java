package org.eeoutbox.internal.receive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.security.MessageDigest;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Headers;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.internal.rules.Sha256;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Incoming;
import org.jspecify.annotations.Nullable;

/**
 * A message as a row of the log. Whatever it holds, the database takes the row, and what a handler should not get is
 * marked so that it is parked.
 *
 * @param time when it was published, if it says
 */
public record Received(RawEvent event, @Nullable Instant time, int size) {
    /** An attribute that holds all headers as one JSON text, as on the feed. */
    static final String HEADERS = "headers";

    private static final Pattern ATTRIBUTE = Pattern.compile(
            "(?:cloudEvents[_:]|ce[_-])(specversion|id|source|type|time|sequence|datacontenttype|subject|tenant|dataversion|traceparent|tracestate|headers)");
    private static final EventRules RULES = new EventRules(Integer.MAX_VALUE);
    private static final String BYTES = "application/octet-stream";
    private static final Instant LATEST = Instant.parse("9999-01-01T00:00:00Z");

    /** Empty for a message that is too large for the log. */
    static Optional<Received> of(Incoming message, ReceiverSettings receiver) {
        Object body = message.body();
        if (body == null) {
            return Optional.empty();
        }
        var reader = new Reader(receiver.prefix().remove(message));
        RawEvent event = reader.event(body, receiver);
        long size = (long) requireNonNull(event.payload()).bytes().length
                + requireNonNullElse(event.headers(), "").getBytes(UTF_8).length;
        return size > Incoming.MAX_BYTES
                ? Optional.empty()
                : Optional.of(new Received(event, reader.time(), (int) size));
    }

    /** It is stored as text where that changes nothing, so that an operator can read and mend it. */
    public static Payload payload(Object body, @Nullable String contentType) {
        byte[] bytes = body instanceof byte[] given ? given : null;
        String text = bytes == null
                ? Optional.of((String) body).filter(Text::isStorable).orElse(null)
                : Text.of(bytes).orElse(null);
        Function<String, Payload> typed = type -> bytes != null
                ? Payload.of(bytes, type)
                : text != null ? Payload.of(text, type) : Payload.of(((String) body).getBytes(UTF_8), type);
        try {
            // Without a type that could name another charset, the text need not be decoded again.
            Payload checked = RULES.checkPayload(
                    contentType == null && text != null
                            ? Payload.of(text, Payload.JSON)
                            : typed.apply(requireNonNullElse(contentType, Payload.JSON)));
            if (!checked.isText() || checked.text().equals(text) || Text.isStorable(checked.text())) {
                return checked;
            }
        } catch (OutboxException malformed) {
            if (text != null) {
                return Payload.of(text, requireNonNullElse(contentType, "text/plain"));
            }
        }
        return typed.apply(requireNonNullElse(contentType, BYTES));
    }

    private static final class Reader {
        private final Incoming.Fields own;
        private final Map<String, String> attributes = new HashMap<>();
        private final Map<String, Object> headers = new LinkedHashMap<>();
        private @Nullable String flaw;

        Reader(Incoming message) {
            own = message.own();
            flaw = message.flaw();
            message.properties().forEach((name, value) -> {
                Matcher attribute = ATTRIBUTE.matcher(name);
                if (attribute.matches()) {
                    attributes.put(attribute.group(1), value.toString());
                } else {
                    headers.put(name, scalar(value));
                }
            });
            if (own.correlationId() != null) {
                headers.put(Envelope.CORRELATION_ID, own.correlationId());
            }
        }

        private static Object scalar(Object value) {
            if (value instanceof Short || value instanceof Byte) {
                return ((Number) value).intValue();
            }
            if (value instanceof Double || value instanceof Float) {
                return Double.isFinite(((Number) value).doubleValue())
                        ? Double.valueOf(value.toString())
                        : value.toString();
            }
            if (value instanceof Boolean || value instanceof Integer || value instanceof Long) {
                return value;
            }
            byte[] bytes = value instanceof byte[] given ? given : null;
            String text = bytes == null ? value.toString() : Text.orHex(bytes);
            return Text.clip(text, Integer.MAX_VALUE);
        }

        RawEvent event(Object body, ReceiverSettings receiver) {
            String type = requireNonNullElse(label(Wire.TYPE, own.type()), EventRules.NO_TYPE);
            String source = requireNonNullElse(label(Wire.SOURCE, null), "/" + receiver.name());
            Payload payload = payload(body, label(Wire.CONTENT_TYPE, own.contentType()));
            UUID id = id(source + "\0" + type, payload);
            String key = label(Wire.KEY, own.key());
            String tenant = label(Wire.TENANT, null);
            String version = label(Wire.PAYLOAD_VERSION, null);
            String trace = takeTrace();
            if (flaw != null) {
                headers.put(Headers.UNREADABLE, Text.line(flaw, 500));
            }
            String json = headers.isEmpty() ? attributes.get(HEADERS) : Headers.toJsonUnchecked(headers);
            return new RawEvent(
                    id,
                    receiver.topic(),
                    type,
                    source,
                    key,
                    tenant,
                    version,
                    trace,
                    json == null ? null : Text.clip(json, Integer.MAX_VALUE),
                    payload);
        }

        /** One that no column can hold is kept as a header, and parks the event, since it would be wrong without it. */
        private @Nullable String label(String attribute, @Nullable String otherwise) {
            String value = attributes.getOrDefault(attribute, otherwise);
            if (value == null || value.isEmpty()) {
                return null;
            }
            try {
                if (attribute.equals(Wire.KEY)) {
                    Text.check("key", value, EventRules.MAX_NAME_LENGTH);
                } else if (value.isBlank()) {
                    return null;
                } else {
                    EventRules.checkName(attribute, value);
                }
                return value;
            } catch (OutboxException e) {
                flaw = e.getMessage();
                headers.put(Wire.PREFIX + attribute, Text.clip(value, 4000));
                return null;
            }
        }

        /** Another sender's tracing tool gives it as a plain header. */
        private @Nullable String takeTrace() {
            try {
                String trace = EventRules.traceparent(attributes.getOrDefault(
                        Wire.TRACEPARENT, Objects.toString(headers.get(Wire.TRACEPARENT), null)));
                headers.remove(Wire.TRACEPARENT, trace);
                Optional.ofNullable(attributes.get(Wire.TRACESTATE))
                        .ifPresent(state -> headers.putIfAbsent(Wire.TRACESTATE, scalar(state)));
                return trace;
            } catch (OutboxException ignoredAsTheSpecificationSays) {
                return null;
            }
        }

        /** An id that is no UUID gives one together with the content, since a sender may use it for several messages. */
        private UUID id(String sourceAndType, Payload payload) {
            String given = attributes.getOrDefault(Wire.ID, own.id());
            if (given == null || given.isBlank()) {
                return UUID.randomUUID();
            }
            return EventIds.parse(given).orElseGet(() -> {
                headers.put(Wire.PREFIX + Wire.ID, Text.clip(given, 4000));
                MessageDigest digest = Sha256.create();
                digest.update((given + "\0" + sourceAndType + "\0").getBytes(UTF_8));
                return UUID.nameUUIDFromBytes(digest.digest(payload.bytes()));
            });
        }

        @Nullable
        Instant time() {
            try {
                return Optional.ofNullable(attributes.get(Wire.TIME))
                        .map(text -> OffsetDateTime.parse(text).toInstant())
                        .filter(time -> time.isAfter(Instant.EPOCH) && time.isBefore(LATEST))
                        .orElse(null);
            } catch (DateTimeParseException e) {
                return null;
            }
        }
    }
}
