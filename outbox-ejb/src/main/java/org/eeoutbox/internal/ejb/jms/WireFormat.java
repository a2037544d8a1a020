package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.Session;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.wire.DestinationName;
import org.eeoutbox.internal.wire.JmsProperties;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/** Turns an event into a JMS message: the payload as its body, and CloudEvents attributes as properties. */
final class WireFormat {

    /** Artemis drops a message whose value of this it has seen. Other brokers pass it on. */
    private static final String DUPLICATE_ID = "_AMQ_DUPL_ID";

    private WireFormat() {}

    static Message message(Session session, Outgoing outgoing, @Nullable String group) throws JMSException {
        Envelope event = outgoing.envelope();
        Message message = body(session, event.payload());
        message.setStringProperty(DUPLICATE_ID, outgoing.duplicateId());
        message.setJMSType(event.type());
        if (event.correlationId() != null) {
            message.setJMSCorrelationID(event.correlationId());
        }
        if (event.replyTo() != null) {
            message.setJMSReplyTo(replyTo(session, DestinationName.of(event.replyTo())));
        }
        if (group != null) {
            message.setStringProperty(Wire.JMS_GROUP, group);
        }
        for (var property : JmsProperties.of(Attributes.asProperties(event)).entrySet()) {
            message.setObjectProperty(property.getKey(), property.getValue());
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

    /** A name that the client refuses is the event's fault, and must not stall its topic. */
    private static Destination replyTo(Session session, DestinationName to) throws JMSException {
        try {
            return FactorySession.destination(session, to.name(), to.isTopic());
        } catch (JMSException e) {
            // Artemis says so with no particular type.
            if (e instanceof InvalidDestinationException
                    || (e.getClass() == JMSException.class && e.getCause() == null)) {
                throw new MessageFormatException("The reply-to destination " + to + " is refused: " + e.getMessage());
            }
            throw e;
        }
    }
}
