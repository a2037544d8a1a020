package org.eeoutbox.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/** Turns an event into a JMS message: the payload as its body, and CloudEvents attributes as properties. */
final class WireFormat {
    static final String PREFIX = "cloudEvents_";

    /** A broker remembers every group it has seen, so keys share a fixed number of them. */
    private static final int BUCKETS = 1024;

    /** Artemis drops a message whose value of this it has seen. Other brokers pass it on. */
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    private WireFormat() {}

    static Message message(Session session, Outgoing outgoing, List<String> groupBy) throws JMSException {
        Envelope event = outgoing.envelope();
        Message message = body(session, event.payload());
        message.setStringProperty(DUPLICATE_ID, outgoing.duplicateId());
        message.setJMSType(event.type());
        var properties = new LinkedHashMap<String, String>();
        Attributes.of(event, (name, value) -> properties.put(PREFIX + name, value));
        Optional.ofNullable(group(event, groupBy)).ifPresent(group -> properties.put("JMSXGroupID", group));
        for (var property : properties.entrySet()) {
            message.setStringProperty(property.getKey(), property.getValue());
        }
        for (var header : event.headers().entrySet()) {
            if (header.getKey().equals(Envelope.CORRELATION_ID)) {
                message.setJMSCorrelationID((String) header.getValue());
            } else {
                message.setObjectProperty(header.getKey(), header.getValue());
            }
        }
        return message;
    }

    private static Message body(Session session, Payload payload) throws JMSException {
        if (payload.isText()) {
            return session.createTextMessage(payload.text());
        }
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(payload.bytes());
        return message;
    }

    /**
     * A group stays with one consumer, so a message that this consumer's selector refuses is never delivered. What
     * selectors test is therefore spelt out beside the key's bucket, not hashed into it.
     */
    static @Nullable String group(Envelope event, List<String> groupBy) {
        String key = event.key();
        if (key == null || groupBy.isEmpty()) {
            return null;
        }
        if (groupBy.size() == 1) {
            return bucket(key).toString();
        }
        return groupBy.stream()
                .map(part -> String.valueOf(
                        switch (part) {
                            case "key" -> bucket(key);
                            case "type" -> event.type();
                            case "tenant" -> event.tenant();
                            default -> event.headers().get(part);
                        }))
                .collect(Collectors.joining("/"));
    }

    private static Object bucket(String key) {
        var hash = new CRC32();
        hash.update(key.getBytes(UTF_8));
        return hash.getValue() % BUCKETS;
    }
}
