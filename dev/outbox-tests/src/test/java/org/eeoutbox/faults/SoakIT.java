package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.StartFailure;
import org.eeoutbox.testing.BrokerProcess;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Steady load through two services, each with two nodes and a database server of its own, while a node, the broker or a
 * database is killed every few seconds.
 *
 * <p>Each transaction of the first raises an account's balance and publishes the new numbers, so the balances say what
 * must arrive. The second receives them from the broker, and its handler writes a row for each.
 */
@Tag("soak")
class SoakIT {
    private static final int EVENTS = Integer.getInteger("soak.events", 1_000_000);
    private static final int KILLS = Integer.getInteger("soak.kills", 100);
    private static final int KEYS = 1000;
    private static final int EVENTS_PER_TRANSACTION = 20;

    private final Random random = new Random(Long.getLong("seed", 1));
    private final BrokerProcess broker = new BrokerProcess();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger published = new AtomicInteger();
    private final AtomicInteger kills = new AtomicInteger();
    private volatile long applied;
    private volatile boolean over;

    private interface Step {
        void run() throws Exception;
    }

    private final class Service implements AutoCloseable {
        final Postgres postgres = new Postgres();
        final Database database = postgres.newDatabase();
        final Tables tables = new Tables(database);
        final List<NodeProcess> nodes =
                List.of(new NodeProcess(database, broker.url()), new NodeProcess(database, broker.url()));

        @Override
        public void close() throws Exception {
            for (NodeProcess node : nodes) {
                node.kill();
            }
            tables.close();
            postgres.close();
        }
    }

    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void noEffectIsLostRepeatedOrOutOfOrder() throws Exception {
        try (broker;
                var from = new Service();
                var to = new Service()) {
            broker.start();
            from.tables.update(TestApp.ACCOUNTS);
            from.tables.update("INSERT INTO test_account SELECT n, 0 FROM generate_series(1, ?) n", KEYS);
            to.tables.update(LocalHandlers.EFFECTS);
            to.nodes.forEach(node -> node.environment.put("OUTBOX_RECEIVE_LEDGER_FROM", "queue:soak"));
            try {
                run(from, to);
                check(from.tables, to.tables);
            } finally {
                over = true;
                threads.shutdownNow();
                threads.awaitTermination(1, TimeUnit.MINUTES);
            }
        }
    }

    private void run(Service from, Service to) throws Exception {
        for (NodeProcess node :
                Stream.of(from, to).flatMap(service -> service.nodes.stream()).toList()) {
            node.start();
            repeat(() -> keepRunning(node), () -> !over);
        }
        repeat(
                () -> {
                    applied = to.tables.number("SELECT COALESCE(MAX(id), 0) FROM test_effect");
                    Thread.sleep(500);
                },
                () -> !over);
        // The load keeps pace with the kills, so that both last to the end.
        List<Future<?>> writers = Stream.<Future<?>>generate(
                        () -> repeat(() -> publish(from), () -> published.get() < EVENTS || kills.get() < KILLS))
                .limit(2)
                .toList();
        var victims = new TreeMap<String, Integer>();
        while (kills.get() < KILLS || published.get() < EVENTS) {
            Thread.sleep(2000 + random.nextInt(3000));
            for (int waits = 0; applied < due() * 0.9 - 20_000 && waits < 30; waits++) {
                Thread.sleep(1000);
            }
            boolean publisher = random.nextBoolean();
            victims.merge(killOne(publisher ? from : to, publisher ? "publisher's " : "consumer's "), 1, Integer::sum);
            System.out.printf(
                    "%d kills %s, %,d published, about %,d applied%n",
                    kills.incrementAndGet(), victims, published.get(), applied);
        }
        for (Future<?> writer : writers) {
            writer.get();
        }
        // Waits for as long as there is progress.
        long left = Long.MAX_VALUE;
        for (int still = 0; left > 0 && still < 30; ) {
            Thread.sleep(2000);
            long now = from.tables.number("SELECT SUM(balance) FROM test_account")
                    - to.tables.number("SELECT COUNT(*) FROM test_effect");
            still = now == left ? still + 1 : 0;
            left = now;
        }
    }

    private String killOne(Service service, String whose) throws Exception {
        int dice = random.nextInt(4);
        if (dice < 2 && service.nodes.stream().allMatch(NodeProcess::isReady)) {
            service.nodes.get(dice).kill();
            return whose + "node";
        }
        if (dice % 2 == 0) {
            broker.kill();
            broker.start();
            return "broker";
        }
        service.postgres.kill();
        service.postgres.start();
        return whose + "database";
    }

    private void keepRunning(NodeProcess node) throws Exception {
        try {
            node.start();
            Thread.sleep(200);
        } catch (StartFailure databaseWasDown) {
            node.kill();
        }
    }

    private long due() {
        return (long) EVENTS * (kills.get() + 1) / KILLS;
    }

    private void publish(Service from) throws InterruptedException {
        if (published.get() > due()) {
            Thread.sleep(50);
            return;
        }
        List<NodeProcess> up = from.nodes.stream().filter(NodeProcess::isReady).toList();
        int key = 1 + ThreadLocalRandom.current().nextInt(KEYS);
        up.get(ThreadLocalRandom.current().nextInt(up.size()))
                .app
                .commit("count soak " + key + " " + EVENTS_PER_TRANSACTION);
        published.addAndGet(EVENTS_PER_TRANSACTION);
    }

    /** Runs the step again and again. Its failures are what the kills are for. */
    private Future<?> repeat(Step step, BooleanSupplier wanted) {
        return threads.submit(() -> {
            while (!over && wanted.getAsBoolean()) {
                try {
                    step.run();
                } catch (Exception expected) {
                    Thread.sleep(200);
                }
            }
            return null;
        });
    }

    private void check(Tables from, Tables to) {
        long committed = from.number("SELECT SUM(balance) FROM test_account");
        long distinct = to.number("SELECT COUNT(*) FROM (SELECT DISTINCT event_key, payload FROM test_effect) a");
        var faults = new LinkedHashMap<String, Long>();
        faults.put("lost", committed - distinct);
        faults.put("applied twice", to.number("SELECT COUNT(*) FROM test_effect") - distinct);
        faults.put(
                "out of order",
                to.number(
                        "SELECT COUNT(*) FROM (SELECT CAST(payload AS INTEGER) - ROW_NUMBER() OVER (PARTITION BY event_key ORDER BY id) AS off FROM test_effect) a WHERE off <> 0"));
        List<String> blamed = Stream.of(from, to)
                .flatMap(tables -> tables.rows("SELECT error FROM outbox_attempt").stream())
                .toList();
        faults.put("blamed", (long) blamed.size());
        System.out.printf(
                "Soak: %,d events, %d kills, %s; %,d were received again%n",
                committed,
                kills.get(),
                faults,
                to.number("SELECT COUNT(*) - COUNT(DISTINCT event_id) FROM outbox_log"));
        assertThat(blamed).isEmpty();
        assertThat(committed).isGreaterThanOrEqualTo(EVENTS);
        assertThat(faults.values()).containsOnly(0L);
    }
}
