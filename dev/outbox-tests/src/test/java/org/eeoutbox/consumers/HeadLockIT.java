package org.eeoutbox.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.lane.Pacing;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.receive.Received;
import org.eeoutbox.internal.receive.Receiver;
import org.eeoutbox.internal.receive.ReceiverRow;
import org.eeoutbox.internal.receive.SourceReader;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.Test;

/** Receivers and captures append under the head's lock, which must not keep published events from the log. */
class HeadLockIT extends ConsumerRig {
    private static final String QUEUED_MOVES = "SELECT COUNT(*) FROM pg_stat_activity"
            + " WHERE datname = current_database() AND wait_event_type = 'Lock' AND query NOT LIKE '%pg_sleep%'";

    @Override
    Database newDatabase() {
        return Postgres.shared().newDatabase();
    }

    /** Runs a check before each call to the database, where a node could freeze. */
    private <T> T checking(Class<T> type, T real, Runnable check) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (self, method, values) -> {
                    check.run();
                    Object result = method.invoke(real, values);
                    return result instanceof Connection connection
                            ? checking(Connection.class, connection, check)
                            : result;
                }));
    }

    @Test
    void containedAReceiverHasTheLockAtNoMomentAtWhichItsNodeCouldFreeze() {
        store.declare("receive.t.from=queue:in");
        tables.update("INSERT INTO outbox_lane (kind, topic, target) VALUES ('CONSUMER', 't', 'stock')");
        Settings settings = Settings.read(
                Map.of("outbox.broker.url", "tcp://127.0.0.1:1", "outbox.receive.t.from", "queue:in"), "test");
        var free = new ArrayList<Boolean>();
        DataSource watched = checking(
                DataSource.class,
                tables.pool(),
                () -> free.add(!tables.rows(Head.LOCK + " SKIP LOCKED").isEmpty()));
        var receiver = new Receiver(
                new ReceiverRow(
                        Store.attach(watched).database(), settings.receivers().get(0), "node", Duration.ofHours(1)),
                position -> new Endless(),
                settings.relay(),
                Runnable::run,
                Clock.SYSTEM,
                new Pacing(settings.relay(), new Random()),
                new Receiver.Listener(() -> {}, topics -> {}));

        receiver.step();
        receiver.step();

        assertThat(tables.number("SELECT COUNT(*) FROM outbox_log"))
                .isGreaterThan(1)
                .isEqualTo(store.log().head());
        assertThat(free).containsOnly(true);
    }

    private static final class Endless implements SourceReader {
        @Override
        public Received next(Duration wait) {
            Payload payload = Payload.of("1", Payload.JSON);
            return new Received(
                    new RawEvent(UUID.randomUUID(), "t", "T", "/test", "k", null, null, null, null, payload), null, 1);
        }

        @Override
        public String position() {
            return null;
        }
    }

    @Test
    void containedPublishedEventsGoOnWhileOthersTakeTheLockOneAfterAnother() throws Exception {
        node();
        publish(1, 1, 1);
        expect("stock", 1);
        var done = new AtomicBoolean();
        var appenders = new ArrayList<Thread>();
        // Another always waits, so the lock is never free for a move that does not queue.
        for (int n = 0; n < 3; n++) {
            appenders.add(new Thread(() -> {
                while (!done.get()) {
                    tables.update(
                            "WITH locked AS (UPDATE outbox_head SET last_position = last_position + 1 RETURNING 1) SELECT pg_sleep(0.2) FROM locked");
                }
            }));
        }
        appenders.forEach(Thread::start);
        try {
            // A move that skips locks can get in by luck, so the test also has to see one queue.
            var published = new AtomicInteger(1);
            eventually(() -> {
                int next = published.incrementAndGet();
                publish(next, next, 1);
                assertThat(tables.number(QUEUED_MOVES)).isPositive();
            });
            tables.awaitEffects("stock", published.get());
        } finally {
            done.set(true);
            for (Thread appender : appenders) {
                appender.join();
            }
        }
    }
}
