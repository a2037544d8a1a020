package org.eeoutbox.internal.transport;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.spi.BrokerConnection;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/** Borrows a connection for one batch, replaces it when it breaks, and cuts it at the deadline. */
final class PooledLink implements Link {
    private final PooledLinks pool;
    private final Target target;
    private final BooleanSupplier inTime;
    private final AtomicReference<@Nullable BrokerConnection> current = new AtomicReference<>();
    private volatile @Nullable CompletableFuture<BrokerConnection> connecting;
    private volatile boolean aborted;
    private volatile Runnable onCommit = () -> {};

    PooledLink(PooledLinks pool, Target target, BooleanSupplier inTime) {
        this.pool = pool;
        this.target = target;
        this.inTime = inTime;
    }

    @Override
    public boolean isAtomic() {
        return pool.isAtomic();
    }

    @Override
    public boolean keepsOrder() {
        return pool.keepsOrder();
    }

    @Override
    public int maxMessages() {
        return pool.maxMessages();
    }

    @Override
    public void whileCommitting(Runnable action) {
        if (isAtomic()) {
            onCommit = action;
        } else {
            action.run();
        }
    }

    @Override
    public SendResult send(List<Outgoing> messages) {
        boolean connected = false;
        try {
            BrokerConnection connection = connect();
            connected = true;
            Target trusted = pool.destinations().trust(target, connection);
            List<Outgoing> named = messages.stream().map(pool.prefix()::add).toList();
            SendResult result = pool.spans()
                    .around(
                            trusted,
                            named,
                            () -> connection.send(trusted, named, () -> {
                                // A transport asks this just before it commits.
                                onCommit.run();
                                return !isLate();
                            }));
            if (!connection.isOpen()) {
                disconnect();
            }
            return isLate() ? cutShort(result) : result;
        } catch (WillNotKeep e) {
            return new SendResult.Unavailable(e, false);
        } catch (Exception | Error e) {
            disconnect();
            Throwable error = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
            return isLate() ? deadlinePassed(error, connected) : new SendResult.Unavailable(error, false);
        }
    }

    /** After the deadline a failure says nothing about the messages, since cutting the connection causes one. */
    private static SendResult cutShort(SendResult result) {
        if (result instanceof SendResult.Partly partly) {
            return new SendResult.Partly(partly.stored(), cutShort(partly.others()));
        }
        if (result instanceof SendResult.Failed failed) {
            return deadlinePassed(failed.error(), true);
        }
        return result instanceof SendResult.Unavailable unavailable
                ? deadlinePassed(unavailable.error(), true)
                : result;
    }

    private static SendResult deadlinePassed(Throwable cause, boolean trySmaller) {
        var error = new OutboxException("The broker did not answer within outbox.relay.send-timeout;"
                + " it may be frozen, or the destination or its disk may be full");
        error.addSuppressed(cause);
        return new SendResult.Unavailable(error, trySmaller);
    }

    @Override
    public boolean probe() {
        try {
            connect().probe(target);
            return true;
        } catch (Exception | Error e) {
            disconnect();
            return false;
        }
    }

    /** Renews what is known of the destination. If that fails, the next send asks again, and reports it. */
    void look() {
        try {
            pool.destinations().look(target, connect());
        } catch (Exception | Error e) {
            pool.destinations().forget(target);
            disconnect();
        }
    }

    private BrokerConnection connect() {
        checkInTime();
        BrokerConnection connection = current.get();
        if (connection == null) {
            CompletableFuture<BrokerConnection> borrowed = pool.borrow();
            connecting = borrowed;
            if (aborted) {
                borrowed.cancel(false);
            }
            connection = borrowed.join();
            current.set(connection);
            // An abort that came while connecting found no connection to cut.
            checkInTime();
        }
        return connection;
    }

    private boolean isLate() {
        return aborted || !inTime.getAsBoolean();
    }

    private void checkInTime() {
        if (isLate()) {
            throw new OutboxException("The send was given up");
        }
    }

    private void disconnect() {
        BrokerConnection connection = current.getAndSet(null);
        if (connection != null) {
            connection.close();
        }
    }

    @Override
    public void abort() {
        aborted = true;
        CompletableFuture<BrokerConnection> pending = connecting;
        if (pending != null) {
            pending.cancel(false);
        }
        disconnect();
    }

    @Override
    public void close() {
        BrokerConnection connection = current.getAndSet(null);
        if (connection != null) {
            pool.giveBack(connection);
        }
    }
}
