package org.eeoutbox.transport;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Route;
import org.jspecify.annotations.Nullable;

/** Sends in local JMS transactions, and decides what each of the broker's errors means. */
final class JmsLink implements Link {
    private static final Set<String> OVERLOAD = Set.of(
            "ResourceAllocationException",
            "ActiveMQAddressFullException",
            "ActiveMQConnectionTimedOutException",
            "ActiveMQTransactionTimeoutException");
    private static final Set<String> REFUSAL = Set.of(
            "JMSSecurityException",
            "InvalidDestinationException",
            "ActiveMQSecurityException",
            "ActiveMQNonExistentQueueException",
            "ActiveMQAddressDoesNotExistException");

    private final JmsTransport transport;
    private final Route route;
    private final BooleanSupplier inTime;
    private final AtomicReference<@Nullable BrokerSession> current = new AtomicReference<>();
    private volatile @Nullable CompletableFuture<BrokerSession> connecting;
    private volatile boolean aborted;
    private @Nullable Destination destination;

    JmsLink(JmsTransport transport, Route route, BooleanSupplier inTime) {
        this.transport = transport;
        this.route = route;
        this.inTime = inTime;
    }

    @Override
    public SendResult send(List<Outgoing> messages) {
        BrokerSession session;
        Destination to;
        try {
            session = connect();
            to = destination(session);
        } catch (JMSException | RuntimeException e) {
            disconnect();
            return new SendResult.Unavailable(isLate() ? deadlinePassed(e) : e, false);
        }
        try {
            session.send(to, messages, route.groupBy());
            checkInTime();
            session.commit();
            return new SendResult.Accepted();
        } catch (JMSException | RuntimeException e) {
            SendResult result = isLate() ? new SendResult.Unavailable(deadlinePassed(e), true) : classify(e);
            // A refused duplicate has rolled back cleanly; after anything else the session's state is unknown.
            if (!(result instanceof SendResult.Duplicate)) {
                disconnect();
            }
            return result;
        }
    }

    private static SendResult classify(Exception error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {

            // By name, since a server's factory has its own copy of Artemis's classes.
            String name = cause.getClass().getSimpleName();
            if (name.equals("ActiveMQDuplicateIdException")) {
                return new SendResult.Duplicate();
            }
            if (OVERLOAD.contains(name) || REFUSAL.contains(name)) {
                return new SendResult.Unavailable(error, OVERLOAD.contains(name));
            }
        }
        return new SendResult.Failed(error);
    }

    @Override
    public boolean probe() {
        try {
            BrokerSession session = connect();
            session.sendAndRollBack(destination(session));
            return true;
        } catch (JMSException | RuntimeException e) {
            disconnect();
            return false;
        }
    }

    private BrokerSession connect() throws JMSException {
        checkInTime();
        BrokerSession session = current.get();
        if (session == null) {
            session = awaitSession();
            current.set(session);

            // An abort that came while connecting found no session to cut.
            checkInTime();
        }
        return session;
    }

    private Destination destination(BrokerSession session) throws JMSException {
        if (destination == null) {
            destination = session.destination(route);
        }
        return destination;
    }

    private BrokerSession awaitSession() throws JMSException {
        CompletableFuture<BrokerSession> session = transport.borrow();
        connecting = session;
        if (aborted) {
            session.cancel(false);
        }
        try {
            return session.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof JMSException refused) {
                throw refused;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private boolean isLate() {
        return aborted || !inTime.getAsBoolean();
    }

    private void checkInTime() throws JMSException {
        if (isLate()) {
            throw new JMSException("The send was given up");
        }
    }

    private static OutboxException deadlinePassed(Exception cause) {
        var error = new OutboxException("The broker did not answer within outbox.relay.send-timeout;"
                + " it may be frozen, or the destination or its disk may be full");
        error.addSuppressed(cause);
        return error;
    }

    private void disconnect() {
        BrokerSession session = current.get();
        if (session != null && !isLate()) {
            session.close();
        }
        sever();
    }

    private void sever() {
        BrokerSession session = current.getAndSet(null);
        if (session != null) {
            session.sever();
        }
    }

    @Override
    public void abort() {
        aborted = true;
        CompletableFuture<BrokerSession> pending = connecting;
        if (pending != null) {
            pending.cancel(false);
        }
        sever();
    }

    @Override
    public void close() {
        BrokerSession session = current.getAndSet(null);
        if (session != null) {
            transport.giveBack(session);
        }
    }
}
