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
import java.util.Optional;
import java.util.function.Function;
import org.eeoutbox.config.Broker;
import org.eeoutbox.config.Route;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/** A session from a factory of the server's, used through the JMS API alone. */
final class FactorySession implements BrokerSession {
    private static final Logger LOG = System.getLogger(FactorySession.class.getName());

    private final Connection connection;
    private final Session session;
    private final boolean transacted;
    private final Function<String, Optional<Destination>> jndi;
    private @Nullable MessageProducer producer;

    FactorySession(ConnectionFactory factory, Broker broker, Function<String, Optional<Destination>> jndi)
            throws JMSException {
        this.jndi = jndi;
        connection = broker.user() == null
                ? factory.createConnection()
                : factory.createConnection(broker.user(), broker.password());
        try {
            // A container may ignore the first argument, and then goes by the second.
            session = connection.createSession(true, Session.AUTO_ACKNOWLEDGE);
            transacted = session.getTransacted();
        } catch (JMSException | RuntimeException e) {
            sever();
            throw e;
        }
    }

    @Override
    public boolean isTransacted() {
        return transacted;
    }

    @Override
    public Optional<String> brokerId() {
        return Optional.empty();
    }

    @Override
    public Destination destination(Target target) throws JMSException {
        Optional<String> jndiName = Route.jndiName(target.name());
        if (jndiName.isPresent()) {
            return jndi.apply(jndiName.get()).orElseThrow();
        }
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
        if (!transacted && messages.size() > 1) {
            throw new JMSException("The connection factory has stopped giving local transactions");
        }
        MessageProducer sender = producerFor(destination);
        for (Outgoing outgoing : messages) {
            sender.send(WireFormat.message(session, outgoing, groupBy));
        }
    }

    /** One for this destination, since a broker checks that as it is made. */
    private MessageProducer producerFor(Destination destination) throws JMSException {
        if (producer != null && destination.equals(producer.getDestination())) {
            return producer;
        }
        if (producer != null) {
            producer.close();
        }
        MessageProducer made = session.createProducer(destination);
        made.setDeliveryMode(DeliveryMode.PERSISTENT);
        awaitEachAnswer(made);
        producer = made;
        return made;
    }

    /**
     * ActiveMQ Classic does not wait for the broker in a transaction, or if its URL says so. A full queue would then pass a
     * probe, and without a transaction a refused message would count as sent. A timeout on the producer makes it wait.
     */
    private static void awaitEachAnswer(MessageProducer producer) throws JMSException {
        if (producer.getClass().getName().startsWith("org.apache.activemq.ActiveMQ")) {
            try {
                producer.getClass().getMethod("setSendTimeout", int.class).invoke(producer, Integer.MAX_VALUE);
            } catch (ReflectiveOperationException e) {
                throw new JMSException("ActiveMQ's producer cannot be made to wait for its broker: " + e);
            }
        }
    }

    @Override
    public void commit() throws JMSException {
        if (transacted) {
            session.commit();
        }
    }

    @Override
    public void sendAndRollBack(Destination destination) throws JMSException {
        MessageProducer sender = producerFor(destination);
        if (transacted) {
            sender.send(session.createMessage());
            session.rollback();
        }
    }

    @Override
    public void close() {
        // A pool would hand the session on with its uncommitted messages.
        try {
            if (transacted) {
                session.rollback();
            }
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
