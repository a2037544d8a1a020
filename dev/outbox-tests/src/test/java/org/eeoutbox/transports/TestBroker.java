package org.eeoutbox.transports;

import jakarta.jms.ConnectionFactory;
import java.util.List;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.testing.Proxy;

/** A real broker in a process of its own, which refuses a message of 6 MiB with the header {@code refuse}. */
interface TestBroker extends AutoCloseable {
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

    default void awaitQueuesSaved() throws Exception {}

    /** Takes all that the queue has now, with the broker's own client. */
    List<Envelope> read(String queue) throws Exception;

    @Override
    default void close() throws Exception {
        kill();
        link().close();
    }
}
