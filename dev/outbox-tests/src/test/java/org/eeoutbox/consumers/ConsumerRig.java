package org.eeoutbox.consumers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.control.Change;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Real nodes with handlers in this JVM, on a real database and without a broker. */
abstract class ConsumerRig {
    static final Actor ANN = new Actor("ann", Tenants.ALL, "mended");
    static final Endpoint STOCK = Endpoint.consumer("stock");

    /** The consumer {@code stock} does this after it has written its row for that payload. */
    final Map<String, LocalHandlers.Effect> faults = new ConcurrentHashMap<>();

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    Database database;
    Tables tables;
    Store store;

    abstract Database newDatabase();

    @BeforeEach
    void open() {
        database = newDatabase();
        tables = new Tables(database);
        store = Store.open(tables.pool(), true);
        tables.update(LocalHandlers.EFFECTS);
    }

    @AfterEach
    void close() throws Exception {
        stopNodes();
        tables.close();
    }

    void stopNodes() throws Exception {
        while (!started.isEmpty()) {
            started.pop().close();
        }
    }

    /** Each takes every type of the topic {@code t}. */
    LocalHandlers handlers(Tables pool, String... consumers) {
        var handlers = new LocalHandlers(pool.pool());
        for (String consumer : consumers) {
            handlers.on(consumer, "t", null, (event, connection) -> {
                LocalHandlers.recording(consumer).apply(event, connection);
                LocalHandlers.Effect fault = consumer.equals("stock")
                        ? faults.get(new String(event.payload().bytes(), UTF_8))
                        : null;
                if (fault != null) {
                    fault.apply(event, connection);
                }
            });
        }
        return handlers;
    }

    Outbox node(String... settings) {
        return node(handlers(tables, "stock"), settings);
    }

    Outbox node(LocalHandlers handlers, String... settings) {
        Outbox outbox = closeLater(LocalNode.of(
                handlers,
                Map.of(),
                null,
                Stream.concat(Stream.of("broker.url=none"), Stream.of(settings)).toList()));
        closeLater(LocalNode.tick(outbox));
        return outbox;
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        started.push(resource);
        return resource;
    }

    void fail(Object payload, Throwable error) {
        faults.put(payload.toString(), (event, connection) -> {
            throw error;
        });
    }

    /** Publishes the payloads from one number to another, on any database. */
    void publish(int from, int to, int keys) {
        tables.update("INSERT INTO outbox_pending (topic, event_type, event_key, payload) VALUES "
                + IntStream.rangeClosed(from, to)
                        .mapToObj(n -> "('t', 'Test', '%s', '%s')".formatted(n % keys, n))
                        .collect(Collectors.joining(",")));
    }

    void expect(String consumer, Object... payloads) {
        eventually(() -> assertThat(tables.effects(consumer))
                .isEqualTo(Stream.of(payloads).map(Object::toString).toList()));
    }

    LaneStatus lane(Endpoint endpoint) {
        return store.backlog().status(Tenants.ALL).lanes().stream()
                .filter(lane -> lane.endpoint().equals(endpoint))
                .findAny()
                .orElseThrow();
    }

    /** As in "consumer stock APPLIED". */
    List<String> way(UUID id) {
        return store.details().detail(id, null, Tenants.ALL).orElseThrow().deliveries().stream()
                .map(one -> one.endpoint() + " " + one.state())
                .toList();
    }

    void rewind(String consumer, LogRange.Bound from) {
        eventually(() ->
                assertThat(store.rewinds().rewind("t", consumer, from, ANN)).isInstanceOf(Change.Done.class));
    }
}
