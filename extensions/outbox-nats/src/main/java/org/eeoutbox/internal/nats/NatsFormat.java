package org.eeoutbox.internal.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.nats.client.Message;
import io.nats.client.impl.Headers;
import io.nats.client.impl.NatsMessage;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eeoutbox.Envelope;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Outgoing;

/** An event as a NATS message, whose headers are ASCII. The attributes are percent-encoded, as CloudEvents has them in HTTP. */
final class NatsFormat {
    static final String DUPLICATE_ID = "Nats-Msg-Id";

    private static final String PREFIX = "ce-";

    /** Lists the event's own headers that could not travel as they are. */
    private static final String ENCODED = PREFIX + "encoded";

    private static final Pattern PLAIN = Pattern.compile("[!-~]([ -~]*[!-~])?");
    private static final Pattern TO_ENCODE = Pattern.compile("[^!#$&-~]+");
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

    private NatsFormat() {}

    static Message message(String subject, Outgoing outgoing) {
        Envelope event = outgoing.envelope();
        var headers = new Headers().put(DUPLICATE_ID, outgoing.duplicateId());
        Attributes.of(event, (name, value) -> headers.put(PREFIX + name, encode(value)));
        var encoded = new ArrayList<String>();
        Attributes.allHeaders(event).forEach((name, value) -> {
            String text = value.toString();
            if (name.contains(":") || !PLAIN.matcher(text).matches()) {
                encoded.add(name);
                text = encode(text);
            }
            headers.put(name.replace(':', '_'), text);
        });
        if (!encoded.isEmpty()) {
            headers.put(ENCODED, String.join(",", encoded));
        }
        return new NatsMessage(subject, null, headers, event.payload().bytes());
    }

    /** The id is for a message that has none. */
    static Incoming read(Message message, String id) {
        Headers headers = requireNonNullElse(message.getHeaders(), new Headers());
        var properties = new LinkedHashMap<String, Object>();
        headers.forEach((name, values) -> {
            String value = String.join(",", values);
            if (!name.startsWith("Nats-") && !name.equalsIgnoreCase("Content-Type")) {
                properties.put(name, name.startsWith(PREFIX) ? decode(value) : value);
            }
        });
        if (properties.remove(ENCODED) instanceof String names) {
            for (String name : names.split(",", -1)) {
                properties.put(name, decode(Objects.toString(properties.remove(name.replace(':', '_')), "")));
            }
        }
        List<String> contentType = requireNonNullElse(headers.getIgnoreCase("Content-Type"), List.of());
        return new Incoming(
                properties,
                new Incoming.Fields(
                        requireNonNullElse(headers.getFirst(DUPLICATE_ID), id),
                        null,
                        null,
                        contentType.isEmpty() ? null : contentType.get(0),
                        null),
                requireNonNullElse(message.getData(), new byte[0]),
                null);
    }

    private static String encode(String text) {
        return TO_ENCODE
                .matcher(text)
                .replaceAll(found -> ESCAPES.formatHex(found.group().getBytes(UTF_8)));
    }

    private static String decode(String text) {
        try {
            // A plus is a space only in forms.
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException neverEncoded) {
            return text;
        }
    }
}
