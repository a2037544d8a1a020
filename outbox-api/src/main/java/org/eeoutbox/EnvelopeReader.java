package org.eeoutbox;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.TextMessage;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.UUID;
import org.eeoutbox.internal.wire.ClassicText;
import org.eeoutbox.internal.wire.JmsProperties;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** Reads the wire format back from a JMS message. */
final class EnvelopeReader {

    private EnvelopeReader() {}

    static Envelope read(Message message) {
        try {
            return new Envelope(
                    UUID.fromString(required(message, Wire.ID)),
                    required(message, Wire.TYPE),
                    required(message, Wire.SOURCE),
                    Instant.parse(required(message, Wire.TIME)),
                    Long.parseLong(required(message, Wire.SEQUENCE)),
                    optional(message, Wire.KEY),
                    optional(message, Wire.TENANT),
                    optional(message, Wire.PAYLOAD_VERSION),
                    optional(message, Wire.TRACEPARENT),
                    headers(message),
                    payload(message, required(message, Wire.CONTENT_TYPE)));
        } catch (JMSException | IllegalArgumentException | DateTimeParseException e) {
            throw new OutboxException("The message cannot be read as an outbox event: " + e.getMessage(), e);
        }
    }

    private static @Nullable String optional(Message message, String attribute) throws JMSException {
        String value = message.getStringProperty(Wire.PREFIX + attribute);
        return value == null ? null : ClassicText.mend(message, Wire.PREFIX + attribute, value);
    }

    private static String required(Message message, String attribute) throws JMSException {
        String value = optional(message, attribute);
        if (value == null) {
            throw new OutboxException("The message is not an outbox event: it has no " + Wire.PREFIX + attribute);
        }
        return value;
    }

    private static Map<String, Object> headers(Message message) throws JMSException {
        Map<String, Object> headers = JmsProperties.read(message);
        // The copy that is there for tracing tools.
        headers.remove(Wire.TRACEPARENT, optional(message, Wire.TRACEPARENT));
        headers.keySet().removeIf(name -> name.startsWith(Wire.PREFIX));
        if (message.getJMSCorrelationID() != null) {
            headers.put(Envelope.CORRELATION_ID, message.getJMSCorrelationID());
        }
        return headers;
    }

    // getBody gives null for an empty body.
    private static Payload payload(Message message, String contentType) throws JMSException {
        return message instanceof TextMessage text
                ? Payload.of(requireNonNullElse(text.getText(), ""), contentType)
                : Payload.of(requireNonNullElse(message.getBody(byte[].class), new byte[0]), contentType);
    }
}
