package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.JMSException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.activemq.artemis.api.core.Message;
import org.apache.activemq.artemis.api.core.client.SendAcknowledgementHandler;
import org.jspecify.annotations.Nullable;

/**
 * The broker's answers to the sends of one transaction.
 *
 * <p>They must be awaited before the commit. When a broker plugin refuses a message, Artemis reports that only in the
 * answer to its send, and would commit the transaction without it.
 */
final class Receipts implements SendAcknowledgementHandler {
    private static final long CHECK_MILLIS = 20;

    private final CountDownLatch outstanding;
    private final AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();

    Receipts(int messages) {
        outstanding = new CountDownLatch(messages);
    }

    @Override
    public void sendAcknowledged(Message message) {
        outstanding.countDown();
    }

    @Override
    public void sendFailed(Message message, Exception error) {
        refusal.compareAndSet(null, error);
        outstanding.countDown();
    }

    void throwIfRefused() throws JMSException {
        Exception error = refusal.get();
        if (error != null) {
            throw failure(String.valueOf(error.getMessage()), error);
        }
    }

    /** Returns once the broker has taken every message. */
    void await(BooleanSupplier worthWaiting) throws JMSException {
        try {
            while (!outstanding.await(CHECK_MILLIS, TimeUnit.MILLISECONDS)) {
                throwIfRefused();
                if (!worthWaiting.getAsBoolean()) {
                    throw new JMSException("The connection to the broker was lost");
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("The server is stopping", e);
        }
        throwIfRefused();
    }

    private static JMSException failure(String message, Exception cause) {
        var failure = new JMSException(message);
        failure.initCause(cause);
        return failure;
    }
}
