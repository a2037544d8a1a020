package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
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
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eeoutbox.Envelope;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.StartFailure;
import org.eeoutbox.testing.BrokerProcess;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Steady load on two nodes while a node, the broker or the database is killed every few seconds.
 *
 * <p>Each transaction raises an account's balance and publishes the new numbers, so the balances say what must arrive.
 * The consumer applies each event through the inbox, on whichever node is up.
 */
@Tag("soak")
class SoakIT {
    private static final int EVENTS = Integer.getInteger("soak.events", 1_000_000);
    private static final int KILLS = Integer.getInteger("soak.kills", 100);
    private static final int KEYS = 1000;
    private static final int EVENTS_PER_TRANSACTION = 20;
    private static final int EVENTS_PER_APPLY = 500;

    private final Random random = new Random(Long.getLong("seed", 1));
    private final BrokerProcess broker = new BrokerProcess();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger published = new AtomicInteger();
    private final AtomicInteger kills = new AtomicInteger();
    private final Arrivals arrivals = new Arrivals();
    private List<NodeProcess> nodes = List.of();
    private volatile boolean over;

    private interface Step {
        void run() throws Exception;
    }

    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void nothingIsLostReorderedParkedOrAppliedTwice() throws Exception {
        try (var postgres = new Postgres()) {
            Database database = postgres.newDatabase();
            nodes = List.of(new NodeProcess(database, broker.url()), new NodeProcess(database, broker.url()));
            try (var tables = new Tables(database)) {
                tables.update(TestApp.ACCOUNTS);
                tables.update("INSERT INTO test_account SELECT n, 0 FROM generate_series(1, ?) n", KEYS);
                tables.update("CREATE TABLE test_applied (account INTEGER, number INTEGER)");
                run(postgres, tables);
                check(tables);
            } finally {
                over = true;
                threads.shutdownNow();
                threads.awaitTermination(1, TimeUnit.MINUTES);
                for (NodeProcess node : nodes) {
                    node.kill();
                }
                broker.close();
            }
        }
    }

    private void run(Postgres postgres, Tables tables) throws Exception {
        broker.start();
        for (NodeProcess node : nodes) {
            node.start();
            repeat(() -> keepRunning(node), () -> !over);
        }
        repeat(this::consume, () -> !over);
        // The load keeps pace with the kills, so that both last to the end.
        List<Future<?>> writers = Stream.<Future<?>>generate(
                        () -> repeat(this::publish, () -> published.get() < EVENTS || kills.get() < KILLS))
                .limit(2)
                .toList();
        var victims = new TreeMap<String, Integer>();
        while (kills.get() < KILLS || published.get() < EVENTS) {
            Thread.sleep(2000 + random.nextInt(3000));
            victims.merge(killOne(postgres), 1, Integer::sum);
            System.out.printf(
                    "%d kills %s, %,d published, %,d arrived%n",
                    kills.incrementAndGet(), victims, published.get(), arrivals.count());
        }
        for (Future<?> writer : writers) {
            writer.get();
        }
        // Waits for as long as there is progress.
        String progress = "SELECT (SELECT SUM(balance) FROM test_account) - (SELECT COUNT(*) FROM test_applied)";
        long left = Long.MAX_VALUE;
        for (int still = 0; left > 0 && still < 30; ) {
            Thread.sleep(2000);
            long now = tables.number(progress);
            still = now == left ? still + 1 : 0;
            left = now;
        }
    }

    private String killOne(Postgres postgres) throws Exception {
        int dice = random.nextInt(4);
        NodeProcess node = nodes.get(random.nextInt(2));
        if (dice < 2 && nodes.stream().allMatch(NodeProcess::isReady)) {
            node.kill();
            return "node";
        }
        if (dice % 2 == 0) {
            broker.kill();
            broker.start();
            return "broker";
        }
        postgres.kill();
        postgres.start();
        return "database";
    }

    private void keepRunning(NodeProcess node) throws Exception {
        try {
            node.start();
            Thread.sleep(200);
        } catch (StartFailure databaseWasDown) {
            node.kill();
        }
    }

    private void publish() throws InterruptedException {
        if (published.get() > (long) EVENTS * (kills.get() + 1) / KILLS) {
            Thread.sleep(50);
            return;
        }
        int key = 1 + ThreadLocalRandom.current().nextInt(KEYS);
        anyNode().commit("count soak " + key + " " + EVENTS_PER_TRANSACTION);
        published.addAndGet(EVENTS_PER_TRANSACTION);
    }

    private void consume() throws JMSException {
        try (var factory = new ActiveMQConnectionFactory(broker.url() + "?callTimeout=5000");
                Connection connection = factory.createConnection()) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = session.createConsumer(session.createQueue("soak"));
            connection.start();
            while (!over) {
                var steps = new ArrayList<String>();
                for (Message message; steps.size() < EVENTS_PER_APPLY && (message = consumer.receive(50)) != null; ) {
                    Envelope event = Envelope.of(message);
                    arrivals.add(event, message.getJMSMessageID());
                    steps.add("once soak %s > sql INSERT INTO test_applied VALUES (%s, %s)"
                            .formatted(event.id(), event.key(), event.payload().text()));
                }
                if (!steps.isEmpty()) {
                    // A failure closes the connection, and the broker delivers these again.
                    arrivals.skipped(Collections.frequency(anyNode().commit(steps.toArray(String[]::new)), "false"));
                    session.commit();
                }
            }
        }
    }

    private TestApp anyNode() {
        List<NodeProcess> up = nodes.stream().filter(NodeProcess::isReady).toList();
        return up.get(ThreadLocalRandom.current().nextInt(up.size())).app;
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

    private void check(Tables tables) {
        long committed = tables.number("SELECT SUM(balance) FROM test_account");
        long applied = tables.number("SELECT COUNT(*) FROM (SELECT DISTINCT * FROM test_applied) a");
        var faults = new LinkedHashMap<String, Long>();
        faults.put("lost", committed - arrivals.count());
        faults.put("out of order", arrivals.outOfOrder());
        faults.put("blamed or parked", tables.number("SELECT COUNT(*) FROM outbox_attempt"));
        faults.put("not applied", committed - applied);
        faults.put("applied twice", tables.number("SELECT COUNT(*) FROM test_applied") - applied);
        System.out.printf("Soak: %,d events, %d kills, %s; %s%n", committed, kills.get(), faults, arrivals);
        assertThat(committed).isGreaterThanOrEqualTo(EVENTS);
        assertThat(faults.values()).containsOnly(0L);
    }
}
