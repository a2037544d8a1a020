package org.eeoutbox.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.StartScript;
import org.eeoutbox.transports.KafkaBroker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Prints how fast a backlog goes from PostgreSQL's log to Kafka, through Debezium's engine alone and through the outbox. See docs/performance.md. */
@Tag("measure")
class CaptureRatesIT {
    private static final int BACKLOG = Integer.getInteger("backlog", 200_000);
    private static final int ROUNDS = Integer.getInteger("rounds", 4);

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void measure() throws Exception {
        System.setProperty("compiler.level", "4");
        KafkaBroker kafka = Kafka.shared();
        try (var server = new Postgres();
                var theirs = new TableOrigin(server);
                var ours = new TableOrigin(server);
                var script = new StartScript()) {
            kafka.create(theirs.topic());
            kafka.create(ours.topic());
            Map<String, String> variables = CaptureKills.variables(ours.database, kafka, Map.of("orders", ours));
            variables.putAll(Map.of(
                    "JAVA_OPTS",
                    "-Xmx512m -XX:+UseParallelGC -XX:+ExitOnOutOfMemoryError " + System.getProperty("node.options", ""),
                    "OUTBOX_CAPTURE_ORDERS_FORMAT",
                    "debezium",
                    "OUTBOX_BROKER_URL",
                    "kafka://" + kafka.direct().get("bootstrap.servers")));
            variables.keySet().removeAll(Set.of("OUTBOX_BROKER_USER", "OUTBOX_BROKER_PASSWORD"));
            assertThat(script.start(variables, "relay")).contains("is running");
            pause(ours, true);
            System.out.println("| round | Debezium's engine | outbox | ratio |");
            for (int round = 1; round <= ROUNDS; round++) {
                double alone = debezium(theirs, kafka);
                double outbox = outbox(ours, round);
                System.out.printf(Locale.ROOT, "| %d | %,.0f | %,.0f | %.2f |%n", round, alone, outbox, outbox / alone);
            }
            assertThat(ours.tables.rows("SELECT error FROM outbox_attempt")).isEmpty();
        }
    }

    private static void fill(TableOrigin origin) throws SQLException {
        // The table always looks empty, so a delete would scan all of its dead rows.
        for (int from = 0; from < BACKLOG; from += 1000) {
            origin.write(from + 1, from + 1000, 512);
            if (from % 10_000 == 0) {
                origin.tables.update("VACUUM outboxevent");
            }
        }
        origin.tables.update("CHECKPOINT");
    }

    private static void pause(TableOrigin origin, boolean paused) {
        origin.tables.update("UPDATE outbox_receiver SET is_paused = ?", paused);
        if (paused) {
            eventually(() -> assertThat(origin.tables.rows("SELECT 1 FROM pg_replication_slots WHERE active"))
                    .isEmpty());
        }
    }

    /** Both are timed from their first row, so that neither's start counts. */
    private static double outbox(TableOrigin origin, int round) throws Exception {
        fill(origin);
        pause(origin, false);
        await(() -> origin.tables.number("SELECT received FROM outbox_receiver") > (round - 1L) * BACKLOG, 5);
        long start = System.nanoTime();
        await(() -> sent(origin) == (long) round * BACKLOG, 50);
        double rate = BACKLOG * 1e9 / (System.nanoTime() - start);
        pause(origin, true);
        return rate;
    }

    private static long sent(TableOrigin origin) {
        return origin.tables.number("SELECT COALESCE(SUM(sent), 0) FROM outbox_lane WHERE topic = ?", origin.topic());
    }

    private static void await(BooleanSupplier done, int millis) throws InterruptedException {
        while (!done.getAsBoolean()) {
            Thread.sleep(millis);
        }
    }

    /** As Kafka Connect sends: without waiting for each batch. Its position is in memory, and its slot is new in each round. */
    private static double debezium(TableOrigin origin, KafkaBroker kafka) throws Exception {
        var config = new Properties();
        config.putAll(origin.connector());
        config.putAll(Map.of(
                "name",
                "alone",
                "topic.prefix",
                "alone",
                "snapshot.mode",
                "no_data",
                "transforms",
                "outbox",
                "poll.interval.ms",
                "5",
                "offset.storage",
                "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "extended.headers.enabled",
                "false",
                "publication.name",
                "alone"));
        origin.tables.update(
                "DROP PUBLICATION IF EXISTS alone; CREATE PUBLICATION alone FOR TABLE outboxevent WITH (publish = insert)");
        origin.tables.rows("SELECT pg_create_logical_replication_slot(?::name, 'pgoutput')", config.get("slot.name"));
        fill(origin);

        var producing = new HashMap<>(kafka.direct());
        producing.putAll(Map.of("batch.size", 64 << 10, "linger.ms", 5));
        var start = new AtomicLong();
        var stored = new AtomicLong();
        try (var producer = new KafkaProducer<>(producing, new StringSerializer(), new StringSerializer());
                var engine = DebeziumEngine.create(Connect.class)
                        .using(config)
                        .notifying((changes, committer) -> {
                            for (var change : changes) {
                                start.compareAndSet(0, System.nanoTime());
                                SourceRecord event = change.value();
                                var record = new ProducerRecord<>(
                                        event.topic(), (String) event.key(), (String) event.value());
                                record.headers()
                                        .add(
                                                "id",
                                                event.headers()
                                                        .lastWithName("id")
                                                        .value()
                                                        .toString()
                                                        .getBytes(UTF_8));
                                producer.send(record, (where, error) -> stored.addAndGet(error == null ? 1 : 0));
                            }
                        })
                        .build()) {
            new Thread(engine).start();
            await(() -> stored.get() == BACKLOG, 5);
            return BACKLOG * 1e9 / (System.nanoTime() - start.get());
        } finally {
            origin.dropHistory();
        }
    }
}
