package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.messages.JmsMessages;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/**
 * Reads a queue's first messages without taking them, and takes exactly those once they are in the log.
 *
 * <p>A server's pooled factory acknowledges each message as it is received, whatever is asked of it, so receiving first
 * could lose one. This way no node ever holds a message either, and so none can be overtaken.
 */
final class BrowsingSubscription implements Subscription {
    /** A broker tests each waiting message against their list. */
    private static final int MAX_MESSAGES = 100;

    private static final long WHILE_EMPTY_MILLIS = 100;
    private static final long PATIENCE_MILLIS = 2000;

    private final Session session;
    private final Queue queue;
    private final Runnable close;
    private final List<String> read = new ArrayList<>();
    private @Nullable QueueBrowser browser;
    private Enumeration<?> messages = Collections.emptyEnumeration();

    BrowsingSubscription(Session session, Queue queue, Runnable close) {
        this.session = session;
        this.queue = queue;
        this.close = close;
    }

    @Override
    public @Nullable Incoming next(Duration wait) throws JMSException, InterruptedException {
        if (read.isEmpty()) {
            browse();
        }
        if (read.size() == MAX_MESSAGES || !messages.hasMoreElements()) {
            Thread.sleep(Math.min(wait.toMillis(), WHILE_EMPTY_MILLIS));
            return null;
        }
        var message = (Message) messages.nextElement();
        if (message.getJMSMessageID() == null) {
            throw new OutboxException(
                    "The next message has no JMSMessageID, without which this connection factory cannot take it safely; give the broker's URL instead");
        }
        read.add("'" + message.getJMSMessageID().replace("'", "''") + "'");
        return JmsMessages.read(message, null);
    }

    private void browse() throws JMSException {
        endBrowsing();
        QueueBrowser opened = session.createBrowser(queue);
        browser = opened;
        messages = opened.getEnumeration();
    }

    private void endBrowsing() throws JMSException {
        if (browser != null) {
            browser.close();
            browser = null;
        }
    }

    @Override
    public void acknowledge() throws JMSException {
        endBrowsing();
        int left = read.size();
        try (MessageConsumer consumer =
                session.createConsumer(queue, "JMSMessageID IN (" + String.join(",", read) + ")")) {
            while (left > 0 && consumer.receive(PATIENCE_MILLIS) != null) {
                left--;
            }
            if (session.getTransacted()) {
                session.commit();
            }
        }
        read.clear();
        if (left > 0) {
            // Going on at once could put the same messages into the log without end.
            throw new OutboxException(
                    "Messages that were read could not be taken off the queue. Another consumer may have them");
        }
    }

    @Override
    public void close() {
        close.run();
    }
}
