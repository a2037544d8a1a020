package org.eeoutbox.transport;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.eeoutbox.config.Route;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Target;
import org.eeoutbox.spi.Transport;

/** Keeps a transport's idle connections. A batch has one to itself, so that it can be cut without harming another. */
final class PooledLinks implements Links {
    private final Transport transport;
    private final BlockingQueue<BrokerConnection> idle;
    private final Executor threads;
    private volatile boolean closed;

    PooledLinks(Transport transport, int maxIdle, Executor threads) {
        this.transport = transport;
        this.threads = threads;
        idle = new ArrayBlockingQueue<>(maxIdle);
    }

    @Override
    public Link open(Route route, BooleanSupplier inTime) {
        var target = new Target(route.destination(), route.kind() == Route.Kind.TOPIC, route.groupBy());
        return new PooledLink(this, target, inTime);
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
                BrokerConnection connection = transport.connect();
                if (!connecting.complete(connection)) {
                    connection.close();
                }
            } catch (Exception | LinkageError e) {
                connecting.completeExceptionally(e);
            }
        });
        return connecting;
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
