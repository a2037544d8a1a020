package org.eeoutbox.internal.ejb.jms;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;

/**
 * Makes each call on another thread, and stops waiting for it once the connection is closed.
 *
 * <p>The JMS API cannot end a call that hangs. One that is left behind commits nothing, since it asks first whether it is
 * in time. Without a transaction its one message may still arrive, as a repeat.
 */
final class DetachedConnection implements BrokerConnection {
    private static final Logger LOG = System.getLogger(DetachedConnection.class.getName());
    private static final long CLOSE_MILLIS = 500;

    private final BrokerConnection connection;
    private final Executor threads;
    private final Runnable onClosed;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile CompletableFuture<?> awaited = CompletableFuture.completedFuture(true);

    DetachedConnection(BrokerConnection connection, Executor threads, Runnable onClosed) {
        this.connection = connection;
        this.threads = threads;
        this.onClosed = onClosed;
    }

    @Override
    public SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime) {
        return call(() -> connection.send(target, messages, inTime));
    }

    @Override
    public void probe(Target target) {
        call(() -> {
            connection.probe(target);
            return true;
        });
    }

    @Override
    public DestinationReport inspect(Target target) {
        return call(() -> connection.inspect(target));
    }

    @Override
    public Optional<String> brokerId() throws Exception {
        return connection.brokerId();
    }

    @Override
    public int brokersBehindUrl() throws Exception {
        return connection.brokersBehindUrl();
    }

    private <T> T call(Callable<T> work) {
        var result = new CompletableFuture<T>();
        awaited = result;
        if (closed.get()) {
            throw givenUp();
        }
        threads.execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception | Error e) {
                result.completeExceptionally(e);
            }
        });
        return result.join();
    }

    private static OutboxException givenUp() {
        return new OutboxException("The send was given up");
    }

    @Override
    public boolean isOpen() {
        return !closed.get() && connection.isOpen();
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        awaited.completeExceptionally(givenUp());
        try {
            CompletableFuture.runAsync(this::closeNow, threads).get(CLOSE_MILLIS, TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException stopping) {
            closeNow();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            LOG.log(Level.DEBUG, "Closing a broker connection failed, or goes on", e);
        }
    }

    private void closeNow() {
        try {
            connection.close();
        } finally {
            onClosed.run();
        }
    }
}
