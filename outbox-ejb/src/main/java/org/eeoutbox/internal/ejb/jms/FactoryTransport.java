package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Broker;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.transport.JndiDestinations;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;

/** Connects through a factory of the server's, in local transactions if it gives them, and else one message at a time. */
public final class FactoryTransport implements JmsTransport, JndiDestinations {
    /** More than the relay uses. A frozen broker holds on to each that it is given, and to a thread with it. */
    private static final int MAX_CONNECTIONS = 100;

    private final ConnectionFactory factory;
    private final ServerResources server;
    private final Broker broker;
    private final Executor threads;
    private final ArtemisManagement.Access access;
    private final Semaphore connections = new Semaphore(MAX_CONNECTIONS);
    private final Map<String, Destination> destinations = new ConcurrentHashMap<>();
    private volatile boolean transacted;

    FactoryTransport(Broker broker, ServerResources server, Executor threads, Duration timeout) {
        access = new ArtemisManagement.Access(timeout);
        factory = server.connectionFactory(broker.jndiName());
        this.server = server;
        this.broker = broker;
        this.threads = threads;
    }

    @Override
    public BrokerConnection connect() throws JMSException {
        if (!connections.tryAcquire()) {
            throw new OutboxException("The broker has left " + MAX_CONNECTIONS + " connections without an answer");
        }
        try {
            var session = new FactorySession(factory, broker, this::destination, access);
            transacted = session.isTransacted();
            return new DetachedConnection(new JmsConnection(session), threads, connections::release);
        } catch (JMSException | RuntimeException | Error e) {
            connections.release();
            throw e;
        }
    }

    @Override
    public Subscription subscribe(Source source) throws JMSException {
        Connection connection = FactorySession.connect(factory, broker);
        return Subscriptions.open(
                connection,
                source,
                Route.jndiName(source.name()).flatMap(this::destination),
                () -> FactorySession.close(connection));
    }

    /** One message is stored whole or not at all even without a transaction. Only a connection can tell if there are any. */
    @Override
    public int maxMessages() {
        return transacted ? Integer.MAX_VALUE : 1;
    }

    @Override
    public boolean knows(String jndiName) {
        return destination(jndiName).isPresent();
    }

    private Optional<Destination> destination(String jndiName) {
        return Optional.ofNullable(destinations.get(jndiName)).or(() -> {
            Optional<Destination> found = server.destination(jndiName);
            found.ifPresent(destination -> destinations.put(jndiName, destination));
            return found;
        });
    }
}
