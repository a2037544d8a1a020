package org.eeoutbox.transport;

import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.apache.activemq.artemis.core.client.impl.ServerLocatorInternal;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;

/** A connection of its own with one transacted session, so that it can be cut without harming another send. */
final class ArtemisSession {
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

    /** Returns once the broker has taken all of the messages into the transaction. */
    void send(Destination destination, List<Outgoing> messages, List<String> groupBy) throws JMSException {
        var receipts = new Receipts(messages.size());
        for (Outgoing outgoing : messages) {
            receipts.throwIfRefused();
            Message message = WireFormat.message(session, outgoing.envelope(), groupBy);
            message.setStringProperty("_AMQ_DUPL_ID", outgoing.duplicateId());
            producer.send(destination, message, receipts);
        }
        receipts.await(this::isOpen);
    }

    void commit() throws JMSException {
        session.commit();
    }

    void sendAndRollBack(Destination destination) throws JMSException {
        var receipts = new Receipts(1);
        producer.send(destination, session.createMessage(), receipts);
        receipts.await(this::isOpen);
        session.rollback();
    }

    /** Lets the broker free the session and its uncommitted messages at once. {@link #sever} ends the wait. */
    void close() {
        try {
            if (isOpen()) {
                session.close();
            }
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Closing a broker session failed", e);
        }
    }

    boolean isOpen() {
        RemotingConnection wire = connection.getSessionFactory().getConnection();
        return wire != null && !wire.isDestroyed();
    }

    /** Closes without waiting for an answer, which a frozen broker never gives. */
    void sever() {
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
