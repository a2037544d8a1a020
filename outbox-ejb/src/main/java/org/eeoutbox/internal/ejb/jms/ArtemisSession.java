package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.client.ClientProducer;
import org.apache.activemq.artemis.api.core.client.ClientSession;
import org.apache.activemq.artemis.core.client.impl.SendAcknowledgementHandlerWrapper;
import org.apache.activemq.artemis.core.client.impl.ServerLocatorInternal;
import org.apache.activemq.artemis.jms.client.ActiveMQConnection;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.apache.activemq.artemis.jms.client.ActiveMQSession;
import org.apache.activemq.artemis.jms.client.JMSExceptionHelper;
import org.apache.activemq.artemis.spi.core.protocol.RemotingConnection;
import org.eeoutbox.spi.DestinationReport;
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
    private final ArtemisQueues queues;
    private final ArtemisManagement management;
    private final Groups groups;

    ArtemisSession(ActiveMQConnectionFactory factory, ArtemisManagement.Access access) throws JMSException {
        connection = (ActiveMQConnection) factory.createConnection();
        try {
            session = connection.createSession(Session.SESSION_TRANSACTED);
            core = ((ActiveMQSession) session).getCoreSession();
            producer = core.createProducer();
            format = new CoreFormat(core);
            queues = new ArtemisQueues(session);
            management = new ArtemisManagement(connection, session, queues, access);
            groups = new Groups(core);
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

    @Override
    public Optional<ArtemisQueues> artemis() {
        return Optional.of(queues);
    }

    @Override
    public DestinationReport inspect(Target target) throws JMSException {
        return management.inspect(target.name(), !target.isTopic());
    }

    // Session.createQueue would fall back to "jms.queue.*".
    @Override
    public Destination destination(Target target) throws JMSException {
        Destination destination = target.isTopic()
                ? ActiveMQDestination.createTopic(target.name())
                : ActiveMQDestination.createQueue(target.name());
        if (target.mayDrop() || !queues.isKnown(target.name())) {
            // Making a producer has the client create the destination, where the broker allows that.
            session.createProducer(destination).close();
            if (!target.mayDrop()) {
                queues.requireKept(target.name(), !target.isTopic());
            }
        }
        return destination;
    }

    // The question follows the messages on the wire, and its answer their receipts, so it costs no round trip.
    @Override
    public boolean send(Destination destination, List<Outgoing> messages, Target target) throws JMSException {
        var to = (ActiveMQDestination) destination;
        Receipts receipts = write(to, messages.size(), index -> {
            Outgoing message = messages.get(index);
            return format.message(message, to.isQueue(), groups.of(message.envelope(), target));
        });
        boolean kept = target.mayDrop() || queues.isStillKept(target.name());
        receipts.await(this::isOpen);
        if (!kept) {
            session.rollback();
        }
        return kept;
    }

    private Receipts write(ActiveMQDestination to, int count, IntFunction<Message> messages) throws JMSException {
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
        return receipts;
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
        write(to, 1, index -> format.empty(Message.DEFAULT_TYPE, to.isQueue())).await(this::isOpen);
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
