package org.eeoutbox.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.rules.Positions;
import org.jspecify.annotations.Nullable;

/** Turns an event into a JMS message: the payload as its body, and CloudEvents attributes as properties. */
final class WireFormat {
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
        message.setStringProperty("cloudEvents_specversion", "1.0");
        message.setStringProperty("cloudEvents_id", event.id().toString());
        message.setStringProperty("cloudEvents_source", event.source());
        message.setStringProperty("cloudEvents_type", event.type());
        message.setStringProperty("cloudEvents_time", event.time().toString());
        message.setStringProperty("cloudEvents_sequence", Positions.sequence(event.position()));
        message.setStringProperty("cloudEvents_datacontenttype", event.payload().contentType());
        setIfPresent(message, "cloudEvents_subject", event.key());
        setIfPresent(message, "cloudEvents_tenant", event.tenant());
        setIfPresent(message, "cloudEvents_dataversion", event.payloadVersion());
        setIfPresent(message, "cloudEvents_traceparent", event.traceparent());
        setIfPresent(message, "JMSXGroupID", group(event, groupBy));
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
    private static @Nullable String group(Envelope event, List<String> groupBy) {
        String key = event.key();
        if (key == null || groupBy.isEmpty()) {
            return null;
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

    private static void setIfPresent(Message message, String name, @Nullable String value) throws JMSException {
        if (value != null) {
            message.setStringProperty(name, value);
        }
    }
}
