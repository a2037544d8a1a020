package org.eeoutbox.internal.format;

import static java.util.Objects.requireNonNullElse;

import jakarta.json.Json;
import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonGeneratorFactory;
import java.io.StringWriter;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Objects;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.Format;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/** Gives a message the key, headers and body that the consumers of Debezium's outbox router or of Eventuate Tram know. */
public final class Formats {
    private static final JsonGeneratorFactory GENERATORS = Json.createGeneratorFactory(Map.of());

    private Formats() {}

    /** Throws an {@link OutboxException} if the event does not fit the format. */
    public static Outgoing apply(Route route, Outgoing message) {
        return switch (formatOf(route, message.envelope())) {
            case CLOUDEVENTS -> message;
            case DEBEZIUM -> debezium(message);
            case TRAM -> tram(route, message);
        };
    }

    private static Format formatOf(Route route, Envelope event) {
        if (route.format() != null) {
            return route.format();
        }
        Object named = event.headers().get(Foreign.FORMAT);
        try {
            return named == null ? Format.CLOUDEVENTS : Format.parse(named.toString());
        } catch (IllegalArgumentException e) {
            throw new OutboxException("The header " + Foreign.FORMAT + " is not valid: " + e.getMessage());
        }
    }

    private static Outgoing debezium(Outgoing message) {
        Envelope event = message.envelope();
        Map<String, @Nullable String> headers = Foreign.unpack(event);
        if (!headers.containsKey("id")) {
            headers.put("id", event.id().toString());
            event = event.withHeader("id", event.id().toString());
        }
        // An operator may have given it a payload since.
        boolean none = event.headers().containsKey(Foreign.NO_PAYLOAD)
                && event.payload().bytes().length == 0;
        return bare(message, event, new Outgoing.Bare(key(event), headers, !none));
    }

    private static Outgoing tram(Route route, Outgoing message) {
        Envelope event = message.envelope();
        Map<String, @Nullable String> headers = Foreign.unpack(event);
        if (!headers.containsKey("ID")) {
            asDomainEvent(route, event).forEach(headers::putIfAbsent);
        }
        String payload = event.payload().isText()
                ? event.payload().text()
                : Text.of(event.payload().bytes())
                        .orElseThrow(() -> new OutboxException("The format tram needs a payload that is text"));
        var body = new StringWriter();
        try (JsonGenerator json = GENERATORS.createGenerator(body)) {
            json.writeStartObject().write("payload", payload).writeStartObject("headers");
            headers.forEach((name, value) -> {
                if (value == null) {
                    json.writeNull(name);
                } else {
                    json.write(name, value);
                }
            });
            json.writeEnd().writeEnd();
        }
        String key = key(event);
        return bare(
                message,
                event.withPayload(Payload.of(body.toString(), Payload.JSON)),
                new Outgoing.Bare(key == null ? headers.get("ID") : key, Map.of(), true));
    }

    /** What Tram's own publisher would have added to an event that was published here. */
    private static Map<String, String> asDomainEvent(Route route, Envelope event) {
        String key = requireNonNullElse(event.key(), event.id().toString());
        return Map.of(
                "ID", event.id().toString(),
                "DESTINATION", route.destination(),
                "DATE", DateTimeFormatter.RFC_1123_DATE_TIME.format(event.time().atOffset(ZoneOffset.UTC)),
                "PARTITION_ID", key,
                "event-type", event.type(),
                "event-aggregate-type", route.destination(),
                "event-aggregate-id", key);
    }

    private static @Nullable String key(Envelope event) {
        return Objects.toString(event.headers().get(Foreign.KEY), event.key());
    }

    private static Outgoing bare(Outgoing message, Envelope event, Outgoing.Bare bare) {
        return new Outgoing(event, message.duplicateId(), message.isResend(), bare);
    }
}
