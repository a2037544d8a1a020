package org.eeoutbox.transport;

import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.apache.activemq.artemis.core.client.impl.ServerLocatorInternal;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;
import org.eeoutbox.config.Route;

/** A session of the bundled client, which tells the result of each send and can be cut at once. */
final class ArtemisSession implements BrokerSession {
    private static final Logger LOG = System.getLogger(ArtemisSession.class.getName());

    private final ActiveMQConnection connection;
    private final Session session;
    private final MessageProducer producer;

    ArtemisSession(ActiveMQConnectionFactory factory) throws JMSException {
        connection = (ActiveMQConnection) factory.createConnection();
        try {
            session = connection.createSession(Session.SESSION_TRANSACTED);
            producer = session.createProducer(null);
            producer.setDeliveryMode(DeliveryMode.PERSISTENT);
        } catch (JMSException | RuntimeException e) {
            sever();
            throw e;
        }
    }

    // A new object makes the client check that the queue exists: the broker accepts and drops messages for an address
    // whose queue has been deleted. Session.createQueue would fall back to "jms.queue.*".
    @Override
    public Destination destination(Route route) {
        return route.kind() == Route.Kind.TOPIC
                ? ActiveMQDestination.createTopic(route.destination())
                : ActiveMQDestination.createQueue(route.destination());
    }

    /** Returns once the broker has taken all of the messages. */
    @Override
    public void send(Destination destination, List<Outgoing> messages, List<String> groupBy) throws JMSException {
        var receipts = new Receipts(messages.size());
        for (Outgoing outgoing : messages) {
            receipts.throwIfRefused();
            producer.send(destination, WireFormat.message(session, outgoing, groupBy), receipts);
        }
        receipts.await(this::isOpen);
    }

    @Override
    public void commit() throws JMSException {
        session.commit();
    }

    @Override
    public void sendAndRollBack(Destination destination) throws JMSException {
        var receipts = new Receipts(1);
        producer.send(destination, session.createMessage(), receipts);
        receipts.await(this::isOpen);
        session.rollback();
    }

    @Override
    public void close() {
        try {
            if (isOpen()) {
                session.close();
            }
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Closing a broker session failed", e);
        }
    }

    @Override
    public boolean isOpen() {
        RemotingConnection wire = connection.getSessionFactory().getConnection();
        return wire != null && !wire.isDestroyed();
    }

    /** Closes without waiting for an answer, which a frozen broker never gives. */
    @Override
    public void sever() {
        try {
            RemotingConnection wire = connection.getSessionFactory().getConnection();
            if (wire != null) {
                wire.destroy();
            }
            connection.getSessionFactory().cleanup();
            // After a cleanup, closing no longer removes the connection from the client's own list.
            ((ServerLocatorInternal) connection.getSessionFactory().getServerLocator())
                    .factoryClosed(connection.getSessionFactory());
            connection.close();
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Closing a broker connection failed", e);
        }
    }
}
