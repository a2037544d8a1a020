package org.eeoutbox.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.HashMap;
import java.util.UUID;
import org.apache.qpid.jms.message.JmsMessage;
import org.apache.qpid.jms.provider.amqp.message.AmqpJmsMessageFacade;
import org.apache.qpid.proton.amqp.Symbol;
import org.eeoutbox.Envelope;
import org.eeoutbox.spi.Attributes;

/** The CloudEvents binding's binary mode: the payload as a data section, which Service Bus's own clients read as the body. */
final class AmqpFormat {
    private static final int MAX_SESSION_ID = 128;

    private AmqpFormat() {}

    static Message message(Session session, Envelope event, boolean grouped) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(event.payload().bytes());
        ((AmqpJmsMessageFacade) ((JmsMessage) message).getFacade())
                .setContentType(Symbol.valueOf(event.payload().contentType()));
        message.setJMSType(event.type());
        message.setJMSCorrelationID(event.correlationId());
        var properties = new HashMap<>(event.headers());
        properties.remove(Envelope.CORRELATION_ID);
        Attributes.of(event, (name, value) -> properties.put("cloudEvents_" + name, value));
        if (grouped) {
            properties.put("JMSXGroupID", sessionId(event));
        }
        for (var property : properties.entrySet()) {
            message.setObjectProperty(property.getKey(), property.getValue());
        }
        return message;
    }

    /** A queue with sessions refuses a message without one. */
    private static String sessionId(Envelope event) {
        String key = event.key();
        if (key == null) {
            return event.id().toString();
        }
        return key.length() <= MAX_SESSION_ID
                ? key
                : UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString();
    }
}
