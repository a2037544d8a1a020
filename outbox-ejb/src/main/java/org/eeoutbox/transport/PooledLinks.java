package org.eeoutbox.transport;

import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.eeoutbox.config.Route;
import org.eeoutbox.rules.Text;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Target;
import org.eeoutbox.spi.Transport;

/** Keeps a transport's idle connections. A batch has one to itself, so that it can be cut without harming another. */
final class PooledLinks implements Links {
    private final Transport transport;
    private final BlockingQueue<BrokerConnection> idle;
    private final Executor threads;
    private final BrokerCheck check;
    private final AtomicBoolean introduced = new AtomicBoolean();
    private volatile boolean closed;

    PooledLinks(Transport transport, int maxIdle, Executor threads, BrokerCheck check) {
        this.check = check;
        this.transport = transport;
        this.threads = threads;
        idle = new ArrayBlockingQueue<>(maxIdle);
    }

    @Override
    public Link open(Route route, BooleanSupplier inTime) {
        var target = new Target(route.destination(), route.kind() == Route.Kind.TOPIC, route.groupBy());
        return new PooledLink(this, target, inTime);
    }

    @Override
    public Optional<String> obstacle(Route route) {
        // Such a name may belong to one application, and means nothing to any other kind of transport.
        return Route.jndiName(route.destination())
                .filter(name -> !(transport instanceof FactoryTransport server
                        && server.destination(name).isPresent()))
                .map(name -> "lacks the destination " + Text.quote(name))
                .or(check::objection);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The first send reports a broker that cannot be reached.
    public void tick(boolean anyBrokerChallenged) {
        // Without waiting for an event, so that a node which starts later finds this one's broker on record.
        if (!introduced.getAndSet(true)) {
            borrow().thenAccept(this::giveBack);
        }
        check.tick(anyBrokerChallenged);
    }

    int maxMessages() {
        return transport.maxMessages();
    }

    boolean isAtomic() {
        return transport.isAtomic();
    }

    /** Connects on another thread, since a client cannot be stopped while it does, and may take longer than a lease. */
    CompletableFuture<BrokerConnection> borrow() {
        for (BrokerConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
            if (connection.isOpen()) {
                return CompletableFuture.completedFuture(connection);
            }
            connection.close();
        }
        var connecting = new CompletableFuture<BrokerConnection>();
        threads.execute(() -> {
            try {
                BrokerConnection connection = connect();
                if (!connecting.complete(connection)) {
                    connection.close();
                }
            } catch (Exception | Error e) {
                connecting.completeExceptionally(e);
            }
        });
        return connecting;
    }

    private BrokerConnection connect() throws Exception {
        BrokerConnection connection = transport.connect();
        try {
            check.admit(connection.brokerId().orElse(null));
            return connection;
        } catch (Exception | Error e) {
            connection.close();
            throw e;
        }
    }

    void giveBack(BrokerConnection connection) {
        if (closed || !idle.offer(connection)) {
            connection.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        for (BrokerConnection connection = idle.poll(); connection != null; connection = idle.poll()) {
            connection.close();
        }
        transport.close();
    }
}
