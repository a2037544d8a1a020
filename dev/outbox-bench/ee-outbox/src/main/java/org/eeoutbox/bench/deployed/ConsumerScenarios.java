package org.eeoutbox.bench.deployed;

import jakarta.jms.Connection;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import org.eeoutbox.Envelope;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Effects;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.eeoutbox.bench.Loop;
import org.eeoutbox.bench.NoEvent;
import org.eeoutbox.bench.Result;
import org.eeoutbox.bench.Workloads;

/** The workloads from the log, or from the broker, to the effect. All have the handlers' default number of threads. */
record ConsumerScenarios(
        Env env, Orders orders, ByHand byHand, Deployed deployed, Workloads workloads, ThreadFactory threads) {
    private static final int THREADS = 4;
    private static final int PARKED_KEYS = 10_000;

    Result run(String name, int size) throws Exception {
        deployed.startRelay();
        return switch (name) {
            case "effects" -> workloads.effects(publishingTo(Totals.TOPIC), size);
            case "effects-none" -> workloads.commits(publishingTo("logged"), size);
            case "effects-alone" -> alone(size);
            case "effects-backlog" -> backlog(size);
            case "effects-parked" -> besideParked(size);
            case "effects-received" -> received(size);
            case "effects-by-hand" -> consumedByHand(size);
            default -> throw new IllegalArgumentException("There is no workload " + name);
        };
    }

    private static Event to(String topic, Event event) {
        return new Event(topic, event.key(), event.json());
    }

    private Contender publishingTo(String topic) {
        return new NoEvent(env) {
            @Override
            public void publish(Event event) throws SQLException {
                orders.place(to(topic, event));
            }
        };
    }

    private Result alone(int size) throws Exception {
        return new Effects(env)
                .time(
                        size,
                        () -> IntStream.range(0, THREADS)
                                .forEach(first -> start(() -> {
                                    for (int id = first; id < size; id += THREADS) {
                                        byHand.alone(new Totals.Order(id, "key-" + id % Event.Shape.PLAIN.keys(), ""));
                                    }
                                })));
    }

    private Result backlog(int size) throws Exception {
        return afterAPause(
                "outbox_lane", "kind = 'CONSUMER' AND target = '" + Totals.CONSUMER + "'", Totals.TOPIC, size);
    }

    private Result received(int size) throws Exception {
        return afterAPause("outbox_receiver", "name = '" + Totals.TOPIC + "'", "received", size);
    }

    private Result afterAPause(String table, String row, String topic, int size) throws Exception {
        env.execute("UPDATE " + table + " SET is_paused = TRUE WHERE " + row);
        env.awaitNone(table + " WHERE token IS NOT NULL AND is_paused");
        fill(topic, size);
        return new Effects(env).time(size, () -> env.execute("UPDATE " + table + " SET is_paused = FALSE"));
    }

    private Result besideParked(int size) throws Exception {
        deployed.insertAll(IntStream.range(0, PARKED_KEYS)
                .mapToObj(n -> new Event(Totals.TOPIC, "parked-" + n, "{"))
                .toList());
        env.awaitNone("(SELECT COUNT(*) AS held FROM outbox_held) h WHERE held < " + PARKED_KEYS);
        return backlog(size);
    }

    /** The consumers are there before the messages, so that the broker shares the keys out evenly. */
    private Result consumedByHand(int size) throws Exception {
        var go = new CountDownLatch(1);
        var connections = new ArrayList<Connection>();
        try {
            while (connections.size() < THREADS) {
                Connection connection = env.connectionFactory().createConnection();
                connections.add(connection);
                Session session = connection.createSession(Session.CLIENT_ACKNOWLEDGE);
                MessageConsumer consumer = session.createConsumer(session.createQueue("by-hand"));
                connection.start();
                start(() -> {
                    go.await();
                    for (Message message = consumer.receive(); message != null; message = consumer.receive()) {
                        byHand.once(Envelope.of(message));
                        message.acknowledge();
                    }
                });
            }
            fill("by-hand", size);
            return new Effects(env).time(size, go::countDown);
        } finally {
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }

    /** Returns once the topic's destination has sent or passed them all. */
    private void fill(String topic, int size) throws Exception {
        workloads.fill(
                size,
                Event.Shape.PLAIN,
                events -> deployed.insertAll(
                        events.stream().map(event -> to(topic, event)).toList()));
        env.awaitNone("outbox_pending");
        env.awaitNone(
                "outbox_lane l WHERE kind = 'DESTINATION' AND topic = '%1$s' AND cursor_position < (SELECT MAX(log_position) FROM outbox_log WHERE topic = '%1$s')"
                        .formatted(topic));
    }

    private void start(Loop.Step work) {
        threads.newThread(() -> {
                    try {
                        work.run();
                    } catch (Exception e) {
                        // The workload then ends with events missing.
                        throw new IllegalStateException(e);
                    }
                })
                .start();
    }
}
