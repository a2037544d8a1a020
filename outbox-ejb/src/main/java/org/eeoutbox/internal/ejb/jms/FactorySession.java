package org.eeoutbox.internal.ejb.jms;

import static java.util.Objects.requireNonNullElse;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.spi.Attributes;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/** A session from a factory of the server's, used through the JMS API but for what that cannot tell. */
final class FactorySession implements BrokerSession {
    private static final Logger LOG = System.getLogger(FactorySession.class.getName());

    private final Connection connection;
    private final Session session;
    private final boolean transacted;
    private final Function<String, Optional<Destination>> jndi;
    private final @Nullable ArtemisQueues queues;
    private final @Nullable ArtemisManagement management;
    private final Groups groups;
    private @Nullable MessageProducer producer;

    FactorySession(
            ConnectionFactory factory,
            Broker broker,
            Function<String, Optional<Destination>> jndi,
            ArtemisManagement.Access access)
            throws JMSException {
        this.jndi = jndi;
        connection = connect(factory, broker);
        try {
            // A container may ignore the first argument, and then goes by the second.
            session = connection.createSession(true, Session.AUTO_ACKNOWLEDGE);
            transacted = session.getTransacted();
            queues = ArtemisQueues.isArtemis(session) ? new ArtemisQueues(session) : null;
            management = queues == null ? null : new ArtemisManagement(connection, session, queues, access);
            groups = new Groups(queues == null ? null : queues.client());
        } catch (JMSException | RuntimeException e) {
            sever();
            throw e;
        }
    }

    static Connection connect(ConnectionFactory factory, Broker broker) throws JMSException {
        return broker.user() == null
                ? factory.createConnection()
                : factory.createConnection(broker.user(), broker.password());
    }

    @Override
    public boolean isTransacted() {
        return transacted;
    }

    @Override
    public Optional<ArtemisQueues> artemis() {
        return Optional.ofNullable(queues);
    }

    @Override
    public DestinationReport inspect(Target target) throws JMSException {
        if (queues == null || management == null) {
            return DestinationReport.NOTHING_KNOWN;
        }
        Destination destination = find(target);
        return management.inspect(queues.address(destination), destination instanceof Queue);
    }

    // Before the send, since without a transaction the broker would remember the id of a message that it has dropped.
    @Override
    public Destination destination(Target target) throws JMSException {
        Destination destination = find(target);
        if (queues != null && !target.mayDrop() && !queues.isStillKept(queues.address(destination))) {
            // A new producer has the client create the destination, where the broker allows that.
            newProducer(destination);
            queues.requireKept(queues.address(destination), destination instanceof Queue);
        }
        return destination;
    }

    private Destination find(Target target) throws JMSException {
        Optional<String> jndiName = Route.jndiName(target.name());
        if (jndiName.isPresent()) {
            return jndi.apply(jndiName.get()).orElseThrow();
        }
        return destination(session, target.name(), target.isTopic());
    }

    static Destination destination(Session session, String name, boolean isTopic) throws JMSException {
        if (isTopic) {
            return session.createTopic(name);
        }
        Queue queue = session.createQueue(name);
        // Where a queue is missing, Artemis's client offers "jms.queue.<name>" instead, which nobody may be reading.
        if (queue.getQueueName().equals("jms.queue." + name)) {
            throw new InvalidDestinationException("The queue " + name + " does not exist");
        }
        return queue;
    }

    @Override
    public boolean send(Destination destination, List<Outgoing> messages, Target target) throws JMSException {
        if (!transacted && messages.size() > 1) {
            throw new JMSException("The connection factory has stopped giving local transactions");
        }
        MessageProducer sender = producerFor(destination);
        for (Outgoing outgoing : messages) {
            Envelope event = outgoing.envelope();
            sender.send(
                    WireFormat.message(session, outgoing, groups.of(event, target)),
                    DeliveryMode.PERSISTENT,
                    requireNonNullElse(event.priority(), Message.DEFAULT_PRIORITY),
                    Attributes.timeToLive(event));
        }
        return true;
    }

    /** One for this destination, since a broker checks that as it is made. */
    private MessageProducer producerFor(Destination destination) throws JMSException {
        return producer != null && destination.equals(producer.getDestination()) ? producer : newProducer(destination);
    }

    private MessageProducer newProducer(Destination destination) throws JMSException {
        if (producer != null) {
            producer.close();
            producer = null;
        }
        MessageProducer made = session.createProducer(destination);
        made.setDeliveryMode(DeliveryMode.PERSISTENT);
        awaitEachAnswer(made);
        producer = made;
        return made;
    }

    /**
     * Neither ActiveMQ client waits for the broker in a transaction, or if its URL says so. A refused message would then
     * count as sent, and a full queue would pass a probe. Only this producer, which is the relay's own, is changed.
     */
    private static void awaitEachAnswer(MessageProducer producer) throws JMSException {
        try {
            if (ArtemisQueues.isArtemis(producer)) {
                boolean pooled = producer.getClass().getName().startsWith(ArtemisQueues.PACKAGE + "ra.");
                Object jms = pooled ? Reflection.field(producer, "producer").get(producer) : producer;
                Object core = Reflection.field(jms, "clientProducer").get(jms);
                Reflection.field(core, "blockOnDurableSend").setBoolean(core, true);
            } else if (producer.getClass().getName().startsWith("org.apache.activemq.ActiveMQ")) {
                producer.getClass().getMethod("setSendTimeout", int.class).invoke(producer, Integer.MAX_VALUE);
            }
        } catch (ReflectiveOperationException e) {
            throw new JMSException("ActiveMQ's producer cannot be made to wait for its broker: " + e);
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
        close(connection);
    }

    static void close(Connection connection) {
        try {
            connection.close();
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Closing a broker connection failed", e);
        }
    }
}
