package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.messages.JmsSubscription;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;

/** Opens a subscription in the way that a JMS connection allows. */
final class Subscriptions {

    private Subscriptions() {}

    /**
     * Takes over the connection, which the callback closes.
     *
     * @param named the destination, if it was given by its JNDI name
     */
    static Subscription open(Connection connection, Source source, Optional<Destination> named, Runnable close)
            throws JMSException {
        try {
            boolean classic = connection.getClass().getName().startsWith("org.apache.activemq.ActiveMQ");
            if (classic && named.map(Topic.class::isInstance).orElse(source.isTopic())) {
                // It has no shared subscriptions.
                connection.setClientID(source.subscriber());
            }
            // A container may ignore the first argument, and then goes by the second.
            Session session = connection.createSession(true, Session.AUTO_ACKNOWLEDGE);
            Destination from = named.isPresent()
                    ? named.get()
                    : FactorySession.destination(session, source.name(), source.isTopic());
            boolean artemis = ArtemisQueues.isArtemis(session);
            connection.start();
            // Only message groups keep a key's later messages from a second node while a frozen one has the earlier.
            if (from instanceof Queue queue && !(session.getTransacted() && (artemis || classic))) {
                return new BrowsingSubscription(session, queue, close);
            }
            if (!session.getTransacted()) {
                throw new OutboxException(
                        "This connection factory gives no local transactions, so a message of a JMS topic could be lost; receive from a queue, or name another factory");
            }
            if (artemis) {
                return onArtemis(session, from, source, close);
            }
            return new JmsSubscription(
                    session,
                    classic && !(from instanceof Queue)
                            ? session.createDurableConsumer((Topic) from, source.subscriber())
                            : consumer(session, from, source),
                    close);
        } catch (JMSException | RuntimeException | Error e) {
            close.run();
            throw e;
        }
    }

    private static MessageConsumer consumer(Session session, Destination from, Source source) throws JMSException {
        return from instanceof Queue
                ? session.createConsumer(from)
                : session.createSharedDurableConsumer((Topic) from, source.subscriber());
    }

    private static Subscription onArtemis(Session session, Destination from, Source source, Runnable close)
            throws JMSException {
        var queues = new ArtemisQueues(session);
        String name = from instanceof Queue ? queues.address(from) : source.subscriber();
        report(queues, name).requireNoConsumer(name);
        return new JmsSubscription(session, consumer(session, from, source), close) {
            @Override
            public DestinationReport inspect() throws JMSException {
                return report(queues, name);
            }
        };
    }

    private static DestinationReport report(ArtemisQueues queues, String name) throws JMSException {
        return queues.query(name)
                .map(queue -> DestinationReport.ofQueue(queue.messages(), queue.consumers()))
                .orElse(DestinationReport.NOTHING_KNOWN);
    }
}
