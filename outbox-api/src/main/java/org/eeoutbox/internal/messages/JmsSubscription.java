package org.eeoutbox.internal.messages;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/** Receives in a local transaction or, in a session without one, with the client's acknowledgement. */
public class JmsSubscription implements Subscription {
    private final Session session;
    private final MessageConsumer consumer;
    private final Runnable close;
    private @Nullable Message last;

    /** The consumer's connection has been started. */
    public JmsSubscription(Session session, MessageConsumer consumer, Runnable close) {
        this.session = session;
        this.consumer = consumer;
        this.close = close;
    }

    @Override
    public @Nullable Incoming next(Duration wait) throws JMSException {
        // With 0 it would wait for ever, and receiveNoWait asks the broker.
        Message message = consumer.receive(Math.max(1, wait.toMillis()));
        if (message == null) {
            return null;
        }
        last = message;
        return JmsMessages.read(message, contentType(message));
    }

    protected @Nullable String contentType(Message message) {
        return null;
    }

    @Override
    public void acknowledge() throws JMSException {
        if (session.getTransacted()) {
            session.commit();
        } else if (last != null) {
            last.acknowledge();
        }
    }

    @Override
    public void close() {
        close.run();
    }
}
