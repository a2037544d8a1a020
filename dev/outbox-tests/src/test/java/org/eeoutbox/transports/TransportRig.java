package org.eeoutbox.transports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** One broker for a class, and for each test a queue, a PostgreSQL database and real relays in this JVM. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TransportRig<B extends TestBroker> {
    static final Actor ANN = new Actor("ann", Tenants.ALL, "mended");

    /** For a test in which the deadline is to pass. Otherwise it is far off, so that a slow machine causes no repeats. */
    static final String SHORT_DEADLINE = "relay.send-timeout=2s";

    B broker;
    Tables tables;
    Store store;
    String topic;
    private final Deque<AutoCloseable> started = new ArrayDeque<>();

    abstract B newBroker() throws Exception;

    @BeforeAll
    void startBroker() throws Exception {
        broker = newBroker();
        broker.start();
    }

    @BeforeEach
    void createQueue() throws Exception {
        tables = new Tables(Postgres.shared().newDatabase());
        store = Store.open(tables.pool(), true);
        topic = Scratch.name("strict.t");
        broker.create(topic);
    }

    @AfterEach
    void cleanUp() throws Exception {
        broker.link().restore();
        stopNodes();
        tables.close();
    }

    @AfterAll
    void stopBroker() throws Exception {
        broker.close();
    }

    void node(String... settings) {
        node(new LocalHandlers(tables.pool()), settings);
    }

    /** It takes the test's queue into the topic {@code in}. */
    void receivingNode(LocalHandlers.Effect effect, String... settings) {
        node(
                new LocalHandlers(tables.pool()).on("stock", "in", null, effect),
                Stream.concat(Stream.of("receive.in.from=queue:" + topic), Stream.of(settings))
                        .toArray(String[]::new));
    }

    void node(LocalHandlers handlers, String... settings) {
        var all = new ArrayList<>(List.of("relay.send-timeout=30s", "relay.lease=60s"));
        broker.settings().forEach((name, value) -> all.add("broker." + name + "=" + value));
        all.addAll(List.of(settings));
        Outbox outbox = LocalNode.of(handlers, Map.of(), broker::factory, all);
        started.push(outbox);
        started.push(LocalNode.tick(outbox));
    }

    /** For a broker that tells its id. */
    void assertAnotherUrlOfTheBrokerIsNoMove() throws Exception {
        node();
        tables.publish(topic, "k", 1);
        tables.assertDrainedWithoutBlame();
        stopNodes();
        List<String> recorded = tables.rows("SELECT url, node FROM outbox_broker");
        node("broker.url=" + broker.settings().get("url").replace("127.0.0.1", "localhost"));
        tables.publish(topic, "k", 2);
        tables.assertDrainedWithoutBlame();
        assertThat(tables.rows("SELECT url, node FROM outbox_broker")).isEqualTo(recorded);
    }

    void stopNodes() throws Exception {
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }

    List<String> payloadsOf(String key, List<Envelope> events) {
        return events.stream()
                .filter(event -> Objects.equals(event.key(), key))
                .map(event -> new String(event.payload().bytes(), UTF_8))
                .toList();
    }
}
