package org.eeoutbox.internal.amqp;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.Objects;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.apache.qpid.jms.message.JmsMessage;
import org.apache.qpid.jms.policy.JmsDefaultPrefetchPolicy;
import org.apache.qpid.jms.provider.amqp.message.AmqpJmsMessageFacade;
import org.eeoutbox.internal.messages.JmsSubscription;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/** Receives without a transaction, which Service Bus does not have on every tier. */
final class AmqpSubscription extends JmsSubscription {
    /** The client counts messages and not bytes. */
    private static final int PREFETCH = 100;

    private AmqpSubscription(Connection connection, Session session, MessageConsumer consumer) {
        super(session, consumer, () -> AmqpConnection.close(connection));
    }

    static Subscription open(JmsConnectionFactory factory, Source source) throws JMSException {
        if (!factory.getRemoteURI().contains("prefetchPolicy")) {
            ((JmsDefaultPrefetchPolicy) factory.getPrefetchPolicy()).setAll(PREFETCH);
        }
        // The client would drop a message that has expired by this node's clock.
        factory.setLocalMessageExpiry(false);
        Connection connection = factory.createConnection();
        try {
            Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
            MessageConsumer consumer = source.isTopic()
                    ? session.createSharedDurableConsumer(session.createTopic(source.name()), source.subscriber())
                    : session.createConsumer(session.createQueue(source.name()));
            connection.start();
            return new AmqpSubscription(connection, session, consumer);
        } catch (JMSException | RuntimeException e) {
            AmqpConnection.close(connection);
            throw e;
        }
    }

    @Override
    protected @Nullable String contentType(Message message) {
        return Objects.toString(((AmqpJmsMessageFacade) ((JmsMessage) message).getFacade()).getContentType(), null);
    }
}
