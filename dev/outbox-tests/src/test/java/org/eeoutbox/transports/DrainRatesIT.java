package org.eeoutbox.transports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.Envelope;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.StartScript;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Prints the drain rate of each broker and database, beside that of PostgreSQL and Artemis. See docs/performance.md. */
@Tag("measure")
class DrainRatesIT {
    private static final int BACKLOG = 50_000;

    private double base;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void measure() throws Exception {
        System.setProperty("compiler.level", "4");
        System.out.println("| | keys in turn | of the first | keys at random | one key |");
        row("PostgreSQL to Artemis", Postgres.shared(), new ArtemisBroker(false));
        row("PostgreSQL to Kafka", Postgres.shared(), new KafkaBroker());
        row("PostgreSQL to RabbitMQ", Postgres.shared(), new RabbitBroker());
        row("PostgreSQL to AMQP 1.0", Postgres.shared(), new ArtemisBroker(true));
        row("PostgreSQL to NATS", Postgres.shared(), new NatsBroker(""));
        row("MariaDB to Artemis", MariaDb.shared(), new ArtemisBroker(false));
    }

    private void row(String name, DatabaseServer server, TestBroker broker) throws Exception {
        Database database = server.newDatabase();
        try (broker;
                var script = new StartScript();
                var tables = new Tables(database)) {
            broker.start();
            Map<String, String> variables = SwapIT.variables(database, broker);
            variables.put("JAVA_OPTS", "-Xmx1g -XX:+UseParallelGC");
            assertThat(script.start(variables, "relay")).contains("is running");
            // To warm up.
            median(tables, broker, BACKLOG, "n % 1000");
            double inTurn = median(tables, broker, BACKLOG, "n % 1000");
            base = base == 0 ? inTurn : base;
            String random = server instanceof MariaDb ? "RAND(1)" : "random()";
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %,.0f | %.2f | %,.0f | %,.0f |%n",
                    name,
                    inTurn,
                    inTurn / base,
                    median(tables, broker, BACKLOG / 2, "FLOOR(1000 * " + random + ")"),
                    median(tables, broker, BACKLOG / 10, "'k'"));
        }
    }

    private static double median(Tables tables, TestBroker broker, int events, String key) throws Exception {
        double[] rates = {
            drain(tables, broker, events, key), drain(tables, broker, events, key), drain(tables, broker, events, key)
        };
        Arrays.sort(rates);
        return rates[1];
    }

    private static double drain(Tables tables, TestBroker broker, int events, String key) throws Exception {
        String topic = Scratch.name("drain");
        broker.create(topic);
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload) SELECT ?, 'Test', %s, RPAD(CONCAT(n), 512, ' ') FROM %s ORDER BY n"
                        .formatted(key, tables.numbers(1, events)),
                topic);
        // From the first, small move, which waits for a tick.
        while (tables.rows("SELECT 1 FROM outbox_lane WHERE topic = ?", topic).isEmpty()) {
            Thread.sleep(2);
        }
        long start = System.nanoTime();
        eventually(() -> assertThat(tables.rows("SELECT sent FROM outbox_lane WHERE topic = ?", topic))
                .containsExactly("" + events));
        double rate = events * 1e9 / (System.nanoTime() - start);
        List<Envelope> arrived = broker.read(topic);
        assertThat(arrived.size()).isEqualTo(events);
        Receiver.assertRange(arrived, events);
        return rate;
    }
}
