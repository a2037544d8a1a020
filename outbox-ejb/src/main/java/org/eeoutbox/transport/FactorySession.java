package org.eeoutbox.transport;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Broker;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.Target;

/** A session from a factory of the server's, used through the JMS API alone. */
final class FactorySession implements BrokerSession {
    private static final Logger LOG = System.getLogger(FactorySession.class.getName());

    private final Connection connection;
    private final Session session;
    private final MessageProducer producer;

    FactorySession(ConnectionFactory factory, Broker broker) throws JMSException {
        connection = broker.user() == null
                ? factory.createConnection()
                : factory.createConnection(broker.user(), broker.password());
        try {
            session = connection.createSession(true, Session.SESSION_TRANSACTED);
            // A container may ignore the argument. A batch could then arrive in part, and a probe would be delivered.
            if (!session.getTransacted()) {
                throw new OutboxException("The connection factory " + broker
                        + " ignores local transactions. Name one that is not pooled or,"
                        + " on WildFly, set allow-local-transactions=true on it");
            }
            producer = session.createProducer(null);
            producer.setDeliveryMode(DeliveryMode.PERSISTENT);
        } catch (JMSException | RuntimeException e) {
            sever();
            throw e;
        }
    }

    @Override
    public Destination destination(Target target) throws JMSException {
        if (target.isTopic()) {
            return session.createTopic(target.name());
        }
        Queue queue = session.createQueue(target.name());
        // Where a queue is missing, Artemis's client offers "jms.queue.<name>" instead, which nobody may be reading.
        if (queue.getQueueName().equals("jms.queue." + target.name())) {
            throw new InvalidDestinationException("The queue " + target.name() + " does not exist");
        }
        return queue;
    }

    @Override
    public void send(Destination destination, List<Outgoing> messages, List<String> groupBy) throws JMSException {
        for (Outgoing outgoing : messages) {
            producer.send(destination, WireFormat.message(session, outgoing, groupBy));
        }
    }

    @Override
    public void commit() throws JMSException {
        session.commit();
    }

    @Override
    public void sendAndRollBack(Destination destination) throws JMSException {
        producer.send(destination, session.createMessage());
        session.rollback();
    }

    @Override
    public void close() {
        // A pool would hand the session on with its uncommitted messages.
        try {
            session.rollback();
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Rolling back a broker session failed", e);
        }
    }

    // JMS cannot tell. A send on a dead connection fails, and is tried again on a new one.
    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void sever() {
        try {
            connection.close();
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Closing a broker connection failed", e);
        }
    }
}
