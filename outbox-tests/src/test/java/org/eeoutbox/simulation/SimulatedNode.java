package org.eeoutbox.simulation;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eeoutbox.config.HistorySettings;
import org.eeoutbox.config.Route;
import org.eeoutbox.config.Settings;
import org.eeoutbox.history.Keeper;
import org.eeoutbox.relay.Clock;
import org.eeoutbox.relay.Node;
import org.eeoutbox.relay.Observer;
import org.eeoutbox.relay.Relay;
import org.eeoutbox.status.Troubles;
import org.eeoutbox.store.DatabaseException;
import org.eeoutbox.store.Memory;
import org.eeoutbox.store.Store;
import org.eeoutbox.transport.Links;

/** A real relay whose threads are tasks in a list, and which can crash or freeze at any call to database or broker. */
final class SimulatedNode implements Clock {
    private final Simulation simulation;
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

    SimulatedNode(
            Simulation simulation,
            Settings settings,
            Chance chance,
            SimulatedDatabase database,
            SimulatedBroker broker) {
        this.simulation = simulation;
        this.chance = chance;
        this.database = database;
        skew = chance.random.nextLong();
        Map<String, Links> transports = Map.of(Route.DEFAULT_TRANSPORT, broker.transportFor(this));
        store = database.store(this::beforeJdbc);
        relay = new Relay(new Node(
                settings,
                store,
                transports,
                name -> Optional.empty(),
                tasks::add,
                this,
                chance.random,
                new Observer() {},
                new Troubles(),
                new Memory()));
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

    void runATask() {
        tasks.remove(chance.random.nextInt(tasks.size())).run();
    }

    void removeHistory(Duration keep) {
        tasks.add(() -> {
            try {
                new Keeper(store, new HistorySettings(keep, null, null, null), new Troubles(), new Memory()).run();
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
        if (call.equals("getConnection")) {
            mayBeInterrupted();
        }
        boolean fails = switch (call) {
            case "getConnection", "prepareStatement", "commit" ->
                !alive || cutOff || chance.fault("database failure", 0.5);
            case "close" -> chance.fault("lost commit result", 0.5);
            default -> false;
        };
        if (fails) {
            throw new SQLException("simulated");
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
