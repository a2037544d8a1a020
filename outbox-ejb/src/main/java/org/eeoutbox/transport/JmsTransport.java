package org.eeoutbox.transport;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Broker;
import org.eeoutbox.config.RelaySettings;
import org.eeoutbox.config.Route;

/** Sends in local JMS transactions, outside any JTA transaction. It connects only to send, so a node starts without its broker. */
public final class JmsTransport implements Transport {
    private final Connector connector;
    private final BlockingQueue<BrokerSession> idle;
    private final Executor threads;

    private JmsTransport(Connector connector, RelaySettings settings, Executor threads) {
        this.connector = connector;
        this.threads = threads;
        idle = new ArrayBlockingQueue<>(settings.senders());
    }

    /** Uses the factory that the broker's URL names, or else the bundled client. */
    public static Transport to(
            Broker broker, RelaySettings settings, Executor threads, Function<String, ConnectionFactory> factories) {
        Optional<ConnectionFactory> factory = broker.jndiName().map(factories);
        try {
            Connector connector = factory.isPresent()
                    ? () -> new FactorySession(factory.get(), broker)
                    : new ArtemisConnector(broker, settings);
            return new JmsTransport(connector, settings, threads);
        } catch (NoClassDefFoundError e) {
            throw new OutboxException(
                    "The broker " + broker + " needs the Artemis client, which this application leaves out;"
                            + " add it, or name a connection factory as jndi:<name>",
                    e);
        }
    }

    @Override
    public Link open(Route route, BooleanSupplier inTime) {
        return new JmsLink(this, route, inTime);
    }

    /** Connects on another thread, since a client cannot be stopped while it does, and may take longer than a lease. */
    CompletableFuture<BrokerSession> borrow() {
        for (BrokerSession session = idle.poll(); session != null; session = idle.poll()) {
            if (session.isOpen()) {
                return CompletableFuture.completedFuture(session);
            }
            session.sever();
        }
        var connecting = new CompletableFuture<BrokerSession>();
        threads.execute(() -> {
            try {
                BrokerSession session = connector.connect();
                if (!connecting.complete(session)) {
                    session.sever();
                }
            } catch (JMSException | RuntimeException e) {
                connecting.completeExceptionally(e);
            }
        });
        return connecting;
    }

    void giveBack(BrokerSession session) {
        if (!idle.offer(session)) {
            session.sever();
        }
    }

    @Override
    public void close() {
        for (BrokerSession session = idle.poll(); session != null; session = idle.poll()) {
            session.sever();
        }
        connector.close();
    }
}
