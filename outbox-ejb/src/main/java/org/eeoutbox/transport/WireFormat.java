package org.eeoutbox.transport;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.LinkedHashMap;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/** Turns an event into a JMS message: the payload as its body, and CloudEvents attributes as properties. */
final class WireFormat {
    static final String PREFIX = "cloudEvents_";

    /** Artemis drops a message whose value of this it has seen. Other brokers pass it on. */
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    private WireFormat() {}

    static Message message(Session session, Outgoing outgoing, @Nullable String group) throws JMSException {
        Envelope event = outgoing.envelope();
        Message message = body(session, event.payload());
        message.setStringProperty(DUPLICATE_ID, outgoing.duplicateId());
        message.setJMSType(event.type());
        var properties = new LinkedHashMap<String, String>();
        Attributes.of(event, (name, value) -> properties.put(PREFIX + name, value));
        if (group != null) {
            properties.put("JMSXGroupID", group);
        }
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
}
