package org.eeoutbox.transport;

import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.jms.client.ActiveMQDestination;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Route;
import org.jspecify.annotations.Nullable;

/** Sends in local JMS transactions, and decides what each of the broker's errors means. */
final class ArtemisLink implements Link {
    private final ArtemisTransport transport;
    private final Route route;
    private final BooleanSupplier inTime;
    private final AtomicReference<@Nullable ArtemisSession> current = new AtomicReference<>();
    private volatile @Nullable CompletableFuture<ArtemisSession> connecting;
    private volatile boolean aborted;
    private final Destination destination;

    ArtemisLink(ArtemisTransport transport, Route route, BooleanSupplier inTime) {
        this.transport = transport;
        this.route = route;
        this.inTime = inTime;
        // A new object for each batch makes the client check that the queue exists: the broker accepts and drops
        // messages for an address whose queue has been deleted. Session.createQueue would fall back to "jms.queue.*".
        destination = route.kind() == Route.Kind.TOPIC
                ? ActiveMQDestination.createTopic(route.destination())
                : ActiveMQDestination.createQueue(route.destination());
    }

    @Override
    public SendResult send(List<Outgoing> messages) {
        ArtemisSession session;
        try {
            session = connect();
        } catch (JMSException | RuntimeException e) {
            disconnect();
            return new SendResult.Unavailable(isLate() ? deadlinePassed(e) : e, false);
        }
        try {
            session.send(destination, messages, route.groupBy());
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
            if (cause instanceof JMSSecurityException || cause instanceof InvalidDestinationException) {
                return new SendResult.Unavailable(error, false);
            }
            if (cause instanceof ActiveMQException artemis) {
                switch (artemis.getType()) {
                    case DUPLICATE_ID_REJECTED -> {
                        return new SendResult.Duplicate();
                    }
                    case ADDRESS_FULL, CONNECTION_TIMEDOUT, TRANSACTION_TIMEOUT -> {
                        return new SendResult.Unavailable(error, true);
                    }
                    case SECURITY_EXCEPTION, QUEUE_DOES_NOT_EXIST, ADDRESS_DOES_NOT_EXIST -> {
                        return new SendResult.Unavailable(error, false);
                    }
                    default -> {}
                }
            }
        }
        return new SendResult.Failed(error);
    }

    @Override
    public boolean probe() {
        try {
            connect().sendAndRollBack(destination);
            return true;
        } catch (JMSException | RuntimeException e) {
            disconnect();
            return false;
        }
    }

    private ArtemisSession connect() throws JMSException {
        checkInTime();
        ArtemisSession session = current.get();
        if (session == null) {
            session = awaitSession();
            current.set(session);

            // An abort that came while connecting found no session to cut.
            checkInTime();
        }
        return session;
    }

    private ArtemisSession awaitSession() throws JMSException {
        CompletableFuture<ArtemisSession> session = transport.borrow();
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
            throw e;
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
        ArtemisSession session = current.get();
        if (session != null && !isLate()) {
            session.close();
        }
        sever();
    }

    private void sever() {
        ArtemisSession session = current.getAndSet(null);
        if (session != null) {
            session.sever();
        }
    }

    @Override
    public void abort() {
        aborted = true;
        CompletableFuture<ArtemisSession> pending = connecting;
        if (pending != null) {
            pending.cancel(false);
        }
        sever();
    }

    @Override
    public void close() {
        ArtemisSession session = current.getAndSet(null);
        if (session != null) {
            transport.giveBack(session);
        }
    }
}
