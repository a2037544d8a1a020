package org.eeoutbox.transport;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.api.core.client.TopologyMember;
import org.apache.activemq.artemis.core.client.impl.SendAcknowledgementHandlerWrapper;
import org.apache.activemq.artemis.core.client.impl.ServerLocatorInternal;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.apache.activemq.artemis.jms.client.JMSExceptionHelper;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.Target;

/** A session of the bundled client, which tells the result of each send and can be cut at once. */
final class ArtemisSession implements BrokerSession {
    private static final Logger LOG = System.getLogger(ArtemisSession.class.getName());

    private static final int MESSAGES_PER_WRITE = 50;

    private final ActiveMQConnection connection;
    private final Session session;
    private final ClientSession core;
    private final ClientProducer producer;
    private final CoreFormat format;

    ArtemisSession(ActiveMQConnectionFactory factory) throws JMSException {
        connection = (ActiveMQConnection) factory.createConnection();
        try {
            session = connection.createSession(Session.SESSION_TRANSACTED);
            core = ((ActiveMQSession) session).getCoreSession();
            producer = core.createProducer();
            format = new CoreFormat(core);
        } catch (ActiveMQException e) {
            sever();
            throw JMSExceptionHelper.convertFromActiveMQException(e);
        } catch (JMSException | RuntimeException e) {
            sever();
            throw e;
        }
    }

    @Override
    public boolean isTransacted() {
        return true;
    }

    // A broker tells each new connection its node id, or those of its cluster.
    @Override
    public Optional<String> brokerId() {
        return connection.getSessionFactory().getServerLocator().getTopology().getMembers().stream()
                .map(TopologyMember::getNodeId)
                .min(Comparator.naturalOrder());
    }

    // Making a producer has the client check that the queue exists: the broker accepts and drops messages for an
    // address whose queue has been deleted.
    // Session.createQueue would fall back to "jms.queue.*".
    @Override
    public Destination destination(Target target) throws JMSException {
        Destination destination = target.isTopic()
                ? ActiveMQDestination.createTopic(target.name())
                : ActiveMQDestination.createQueue(target.name());
        if (target.isTopic() || !isQueue(SimpleString.of(target.name()))) {
            session.createProducer(destination).close();
        }
        return destination;
    }

    /** The usual case, in one round trip where the client's check takes two. */
    private boolean isQueue(SimpleString name) throws JMSException {
        try {
            ClientSession.QueueQuery queue = core.queueQuery(name);
            return queue.isExists() && queue.getRoutingType() == RoutingType.ANYCAST && name.equals(queue.getAddress());
        } catch (ActiveMQException e) {
            throw JMSExceptionHelper.convertFromActiveMQException(e);
        }
    }

    @Override
    public void send(Destination destination, List<Outgoing> messages, List<String> groupBy) throws JMSException {
        var to = (ActiveMQDestination) destination;
        send(to, messages.size(), index -> format.message(messages.get(index), to.isQueue(), groupBy));
    }

    /** Returns once the broker has taken all of the messages. */
    private void send(ActiveMQDestination to, int count, IntFunction<Message> messages) throws JMSException {
        var receipts = new Receipts(count);
        // Left to itself, the client hands each receipt to another thread.
        var counter = new SendAcknowledgementHandlerWrapper(receipts, Runnable::run);
        try {
            for (int sent = 0; sent < count; ) {
                receipts.throwIfRefused();
                producer.send(to.getSimpleAddress(), messages.apply(sent), counter);
                // The broker works on these while the next are made.
                if (++sent % MESSAGES_PER_WRITE == 0 || sent == count) {
                    flush();
                }
            }
        } catch (ActiveMQException e) {
            throw JMSExceptionHelper.convertFromActiveMQException(e);
        }
        receipts.await(this::isOpen);
    }

    private void flush() {
        RemotingConnection wire = connection.getSessionFactory().getConnection();
        if (wire != null) {
            wire.flush();
        }
    }

    @Override
    public void commit() throws JMSException {
        session.commit();
    }

    @Override
    public void sendAndRollBack(Destination destination) throws JMSException {
        var to = (ActiveMQDestination) destination;
        send(to, 1, index -> format.empty(Message.DEFAULT_TYPE, to.isQueue()));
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
