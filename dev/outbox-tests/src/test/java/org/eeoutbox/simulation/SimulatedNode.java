package org.eeoutbox.simulation;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.relay.Observer;
import org.eeoutbox.internal.relay.Relay;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.internal.transport.Links;
import org.eeoutbox.testing.Store;

/** A real relay whose threads are tasks in a list, and which can crash or freeze at any call to database or broker. */
final class SimulatedNode implements Clock {
    private final World simulation;
    private final Chance chance;
    private final SimulatedDatabase database;
    private final List<Runnable> tasks = new ArrayList<>();
    private final Relay relay;
    private final Store store;
    private final long skew;
    private boolean started;
    private boolean alive = true;
    private boolean frozen;
    private boolean cutOff;
    private boolean inHandler;

    SimulatedNode(
            World simulation,
            Settings settings,
            Chance chance,
            SimulatedDatabase database,
            Function<SimulatedNode, Links> broker,
            Function<SimulatedNode, List<Handler>> handlers) {
        this.simulation = simulation;
        this.chance = chance;
        this.database = database;
        skew = chance.random.nextLong();
        Map<String, Links> transports = Map.of(Route.DEFAULT_TRANSPORT, broker.apply(this));
        store = database.store(this::beforeJdbc);
        relay = new Relay(
                store.database(),
                settings,
                new Routing(
                        transports,
                        name -> Optional.empty(),
                        new Handlers(
                                handlers.apply(this),
                                settings.handlers(),
                                store.database(),
                                this,
                                Runnable::run,
                                Spans.NONE)),
                tasks::add,
                this,
                chance.random,
                new Troubles(),
                new Observer() {});
        relay.setUp();
        started = true;
    }

    boolean isAlive() {
        return alive;
    }

    boolean canRun() {
        return alive && !frozen;
    }

    boolean hasTasks() {
        return canRun() && !tasks.isEmpty();
    }

    Relay relay() {
        return relay;
    }

    /** Nothing else runs while a handler's transaction is open, since there is one connection. */
    void inTransaction(Handler.Work work, Runnable onCommit) throws Throwable {
        mayBeInterrupted();
        try (Connection connection = store.database().dataSource().getConnection()) {
            inHandler = true;
            connection.setAutoCommit(false);
            try {
                work.run();
                connection.commit();
                onCommit.run();
            } finally {
                connection.rollback();
                connection.setAutoCommit(true);
                inHandler = false;
            }
        }
    }

    void runATask() {
        tasks.remove(chance.random.nextInt(tasks.size())).run();
    }

    void removeHistory(Duration keep) {
        tasks.add(() -> {
            try {
                store.runRetention(new HistorySettings(keep, null, null, null));
            } catch (DatabaseException beforeItBegan) {
                chance.note("retention not begun");
            }
        });
    }

    void meetAnOutage() {
        cutOff = true;
        relay.tick();
        while (hasTasks()) {
            runATask();
        }
        cutOff = false;
    }

    private void beforeJdbc(String call) throws SQLException {
        if (!started) {
            return;
        }
        if (call.equals("getConnection") && !inHandler) {
            mayBeInterrupted();
        }
        boolean fails = switch (call) {
            case "getConnection", "prepareStatement", "commit" ->
                !alive || cutOff || chance.fault("database failure", 0.5);
            case "close" -> chance.fault("lost commit result", 0.5);
            default -> false;
        };
        if (fails) {
            throw new SQLException("simulated", "08006");
        }
    }

    /** Lets the rest of the world run here, for a moment or, frozen, for longer than a lease. */
    void mayBeInterrupted() {
        if (!canRun()) {
            return;
        }
        if (chance.fault("crash", 0.5)) {
            alive = false;
        } else if (chance.fault("pause", 1)) {
            frozen = true;
            String leased = "SELECT token FROM outbox_lane WHERE token IS NOT NULL";
            List<String> tokens = database.run(leased);
            database.advance(chance.random.nextInt(25_000));
            simulation.meanwhile(40, true);
            if (!database.run(leased).containsAll(tokens)) {
                chance.note("takeover");
            }
            frozen = false;
        } else if (chance.random.nextInt(8) == 0) {
            simulation.meanwhile(3, false);
        }
    }

    @Override
    public long nanos() {
        return skew + database.millis() * 1_000_000;
    }

    @Override
    public void sleep(Duration time) {}
}
