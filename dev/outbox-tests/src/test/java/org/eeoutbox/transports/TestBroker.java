package org.eeoutbox.transports;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.Message;
import java.util.List;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.Proxy;

/** A real broker in a process of its own, which refuses a message of 6 MiB with the header {@code refuse}. */
public interface TestBroker extends AutoCloseable {
    /** Also after a kill, with its data. */
    void start() throws Exception;

    void kill();

    /** What the relay's connections go through. */
    Proxy link();

    /** The relay's settings after {@code outbox.broker.}: the URL, and any login. */
    Map<String, String> settings();

    /** What the relay finds under a {@code jndi:} URL. */
    default ConnectionFactory factory() {
        throw new UnsupportedOperationException();
    }

    void create(String queue) throws Exception;

    /** Sends the body <code>{"a": 1}</code> with the header {@code origin}, as a program without an outbox would. */
    default void sendForeign(String queue) throws Exception {
        Queues.send(senders(), queue, session -> {
            Message message = session.createTextMessage("{\"a\": 1}");
            message.setStringProperty("origin", "legacy");
            return message;
        });
    }

    /** Sends the text "kept" as a serialized object. Returns false if the broker has no such messages. */
    default boolean sendObject(String queue) throws Exception {
        Queues.send(senders(), queue, session -> session.createObjectMessage("kept"));
        return true;
    }

    default ConnectionFactory senders() throws Exception {
        return factory();
    }

    default void awaitQueuesSaved() throws Exception {}

    /** Takes all that the queue has now, with the broker's own client. */
    List<Envelope> read(String queue) throws Exception;

    @Override
    default void close() throws Exception {
        kill();
        link().close();
    }
}
