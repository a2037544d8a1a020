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
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;
import org.eeoutbox.config.Route;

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

    /** Asks the broker each time: it accepts and drops messages for an address whose queue has been deleted. */
    Destination find(Route route) throws JMSException {
        return route.kind() == Route.Kind.TOPIC
                ? session.createTopic(route.destination())
                : session.createQueue(route.destination());
    }

    void send(Destination destination, Outgoing outgoing, List<String> groupBy) throws JMSException {
        Message message = WireFormat.message(session, outgoing.envelope(), groupBy);
        message.setStringProperty("_AMQ_DUPL_ID", outgoing.duplicateId());
        producer.send(destination, message);
    }

    void commit() throws JMSException {
        session.commit();
    }

    void sendAndRollBack(Destination destination) throws JMSException {
        producer.send(destination, session.createMessage());
        session.rollback();
    }

    boolean isOpen() {
        RemotingConnection wire = connection.getSessionFactory().getConnection();
        return wire != null && !wire.isDestroyed();
    }

    /** Closes without the goodbye that {@code close} alone waits for, and that a frozen broker never answers. */
    void sever() {
        try {
            RemotingConnection wire = connection.getSessionFactory().getConnection();
            if (wire != null) {
                wire.destroy();
            }
            connection.getSessionFactory().cleanup();
            connection.close();
        } catch (JMSException | RuntimeException e) {
            LOG.log(Level.DEBUG, "Closing a broker connection failed", e);
        }
    }
}
