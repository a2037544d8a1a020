package org.eeoutbox.bench.deployed;

import jakarta.jms.JMSException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.stream.IntStream;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.eeoutbox.bench.NoEvent;
import org.eeoutbox.bench.Result;
import org.eeoutbox.bench.Workloads;
import org.eeoutbox.internal.assembly.Scheduler;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.parking.ParkedActions;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;

/** The workloads that only EE Outbox is put through. */
final class Scenarios {
    private static final Actor BENCH = new Actor("bench", Tenants.ALL, "a benchmark");
    private static final Event.Shape ONE_KEY = new Event.Shape(1, 1);
    private static final int PARKED_KEYS = 10_000;

    private final Env env;
    private final Orders orders;
    private final ParkedActions actions;
    private final Deployed deployed;
    private final Workloads workloads;
    private final ConsumerScenarios consumers;

    Scenarios(Env env, Orders orders, ByHand byHand, Scheduler scheduler, ParkedActions actions, ThreadFactory threads)
            throws JMSException {
        this.env = env;
        this.orders = orders;
        this.actions = actions;
        deployed = new Deployed(env, orders, scheduler);
        workloads = new Workloads(env, deployed, threads);
        consumers = new ConsumerScenarios(env, orders, byHand, deployed, workloads, threads);
    }

    /** Leaves the relay running, since a server takes back a connection when its request ends. */
    Result run(String name, int size) throws Exception {
        if (name.startsWith("effects")) {
            return consumers.run(name, size);
        }
        deployed.stopRelay();
        try {
            return switch (name) {
                case "commits" -> workloads.commits(withoutEvents(), size);
                case "sql-latency" -> workloads.latency(bySql(), 20, size);
                case "plain" -> drain(size, Event.Shape.PLAIN);
                case "topics" -> drain(size, new Event.Shape(1000, 200));
                case "one-key" -> drain(size, ONE_KEY);
                case "parked" -> besideParked(size);
                case "release" -> release(size);
                case "snapshot" -> underASnapshot(size);
                default -> workloads.run(name, size);
            };
        } finally {
            deployed.startRelay();
        }
    }

    private Contender withoutEvents() {
        return new NoEvent(env) {
            @Override
            public void publish(Event event) throws SQLException {
                orders.placeWithoutEvent(event);
            }
        };
    }

    private Contender bySql() {
        return new NoEvent(env) {
            @Override
            public void publish(Event event) throws SQLException {
                deployed.insertAll(List.of(event));
            }
        };
    }

    private Result drain(int size, Event.Shape shape) throws Exception {
        return workloads.drain(size, shape, deployed::insertAll);
    }

    private Result besideParked(int size) throws Exception {
        deployed.insertAll(IntStream.range(0, PARKED_KEYS)
                .mapToObj(n -> malformed("parked-" + n))
                .toList());
        relayUntilHeld(PARKED_KEYS);
        Result result = drain(size, Event.Shape.PLAIN);
        discardParked();
        relayUntilHeld(0);
        return result;
    }

    private Result release(int size) throws Exception {
        deployed.insertAll(List.of(malformed(ONE_KEY.event(0).key())));
        workloads.fill(size, ONE_KEY, deployed::insertAll);
        relayUntilHeld(size + 1);
        return workloads.time(size, ONE_KEY, this::discardParked);
    }

    private Result underASnapshot(int size) throws Exception {
        try (Connection report = env.dataSource().getConnection();
                Statement statement = report.createStatement()) {
            statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT COUNT(*) FROM outbox_head");
            Result result = drain(size, Event.Shape.PLAIN);
            statement.execute("COMMIT");
            return result;
        }
    }

    private static Event malformed(String key) {
        return new Event(Env.QUEUE, key, "{");
    }

    private void discardParked() {
        Step.all(after -> actions.discard(ParkedFilter.ALL, after, BENCH));
    }

    private void relayUntilHeld(int rows) throws Exception {
        deployed.startRelay();
        for (long start = System.nanoTime();
                env.number("SELECT COUNT(*) FROM outbox_held") != rows;
                Thread.sleep(200)) {
            if (Workloads.secondsSince(start) > 120) {
                throw new IllegalStateException("There are not " + rows + " held rows");
            }
        }
        deployed.stopRelay();
    }
}
