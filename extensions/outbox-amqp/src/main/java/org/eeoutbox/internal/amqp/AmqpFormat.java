package org.eeoutbox.internal.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.Map;
import java.util.UUID;
import org.apache.qpid.jms.message.JmsMessage;
import org.apache.qpid.jms.provider.amqp.message.AmqpJmsMessageFacade;
import org.apache.qpid.proton.amqp.Symbol;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.wire.DestinationName;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/** The CloudEvents binding's binary mode: the payload as a data section, which Service Bus's own clients read as the body. */
final class AmqpFormat {
    private static final int MAX_SESSION_ID = 128;

    private AmqpFormat() {}

    static Message message(Session session, Envelope event, Target target, boolean serviceBus) throws JMSException {
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(event.payload().bytes());
        ((AmqpJmsMessageFacade) ((JmsMessage) message).getFacade())
                .setContentType(Symbol.valueOf(event.payload().contentType()));
        message.setJMSType(event.type());
        message.setJMSCorrelationID(event.correlationId());
        if (event.replyTo() != null) {
            DestinationName to = DestinationName.of(event.replyTo());
            message.setJMSReplyTo(to.isTopic() ? session.createTopic(to.name()) : session.createQueue(to.name()));
        }
        Map<String, Object> properties = Attributes.asProperties(event);
        if (serviceBus && event.traceparent() != null) {
            // Where its own clients look for the trace.
            properties.putIfAbsent("Diagnostic-Id", event.traceparent());
        }
        String group = group(event, target, serviceBus);
        if (group != null) {
            properties.put(Wire.JMS_GROUP, group);
        }
        for (var property : properties.entrySet()) {
            message.setObjectProperty(property.getKey(), property.getValue());
        }
        return message;
    }

    /** Service Bus forgets a session that has no messages. Other brokers remember every group, and so get a fixed number. */
    static @Nullable String group(Envelope event, Target target, boolean serviceBus) {
        if (target.groupBy().isEmpty()) {
            return null;
        }
        String sessionId = sessionId(event);
        return serviceBus ? sessionId : Target.groupOf(sessionId);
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
