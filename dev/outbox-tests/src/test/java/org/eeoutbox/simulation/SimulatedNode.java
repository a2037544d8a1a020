package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.lane.Observer;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.relay.Relay;
import org.eeoutbox.internal.relay.RelayBuilder;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.testing.Store;

/** A real relay whose threads are tasks in a list, and which can crash or freeze at any call to database or broker. */
final class SimulatedNode implements Clock {
    final Release release;
    final Store store;

    private final World world;
    private final Chance chance;
    private final SimulatedDatabase database;
    private final String name;
    private final List<Runnable> tasks = new ArrayList<>();
    private final Relay relay;
    private final long skew;

    /** Faults come only between its start and its stop. */
    private boolean exposed;

    private boolean alive = true;
    private boolean stopping;
    private boolean frozen;
    private boolean cutOff;
    private boolean idle;
    private boolean announcing;
    private int busy;

    SimulatedNode(World world, String name, Release release) {
        this.world = world;
        this.name = name;
        this.release = release;
        chance = world.chance;
        database = world.database;
        skew = chance.random.nextLong();
        store = database.store(this::beforeJdbc);
        Settings settings = release.settings(name);
        var handlers = new Handlers(
                SimulatedHandler.of(world, this),
                settings.handlers(),
                store.database(),
                this,
                task -> world.calls.execute(this, task),
                Spans.NONE);
        var routing =
                new Routing(Map.of(Route.DEFAULT_TRANSPORT, world.broker.transportFor(this)), any -> Optional.empty());
        relay = new RelayBuilder(
                        store.database(),
                        settings,
                        routing,
                        handlers,
                        tasks::add,
                        this,
                        chance.random,
                        new Troubles(),
                        new Observer() {})
                .build();
    }

    void start() {
        world.journal.add("start: " + this);
        relay.start();
        exposed = true;
    }

    void stop() {
        exposed = false;
        stopping = true;
        relay.stop();
        die();
    }

    void die() {
        world.presence.update();
        alive = false;
    }

    boolean isAlive() {
        return alive;
    }

    boolean hasStoppedCleanly() {
        return stopping;
    }

    boolean canRun() {
        return alive && !frozen;
    }

    /** Whether some of its work is further up the stack. */
    boolean isBusy() {
        return busy > 0;
    }

    void tick() {
        if (canRun()) {
            relay.tick();
        }
    }

    void wake() {
        if (canRun()) {
            relay.wake();
        }
    }

    void run(Runnable work) {
        busy++;
        work.run();
        busy--;
    }

    void runATask() {
        if (canRun() && !tasks.isEmpty()) {
            run(tasks.remove(chance.random.nextInt(tasks.size())));
        }
    }

    /** A receiver always has a next task, so this ends when the only one left has found nothing to do. */
    void runTasks() {
        for (int count = 0; canRun() && !tasks.isEmpty(); count++) {
            assertThat(count).as("tasks after one tick").isLessThan(10_000);
            idle = false;
            runATask();
            if (idle && tasks.size() == 1) {
                return;
            }
        }
    }

    void foundNothing() {
        idle = true;
    }

    void removeHistory(Duration keep) {
        tasks.add(() -> {
            try {
                store.runRetention(new HistorySettings(keep, null, null, null));
            } catch (DatabaseException beforeItBegan) {
                chance.note("retention not begun", this);
            }
        });
    }

    void meetAnOutage() {
        cutOff = true;
        tick();
        runTasks();
        cutOff = false;
    }

    /** Throws where the database's driver is to fail. The text is that of a statement, or else empty. */
    void beforeJdbc(String call, String sql) throws SQLException {
        if (call.equals("getConnection") && !database.isInCall()) {
            mayBeInterrupted();
            announcing = false;
        }
        boolean fails = switch (call) {
            case "getConnection", "prepareStatement", "commit" ->
                !alive || cutOff || (exposed && chance.fault("database failure", 0.5, this));
            case "close" -> exposed && chance.fault("lost commit result", 0.5, this);
            default -> false;
        };
        announcing = !fails && (announcing || isAnnouncement(sql));
        if (fails) {
            world.queue.noteDatabaseFailure(this);
            throw new SQLException("simulated", "08006");
        }
        if (announcing && call.equals("close") && hasRow()) {
            world.presence.heard(this);
        }
    }

    private static boolean isAnnouncement(String sql) {
        return (sql.contains("UPDATE ") || sql.contains("INSERT "))
                && sql.contains("outbox_node")
                && sql.contains("running_until");
    }

    /** A node that was forgotten renews nothing, and must first add its row again. */
    private boolean hasRow() {
        return !database.run("SELECT 1 FROM outbox_node WHERE name = ?", name).isEmpty();
    }

    /** Lets the rest of the world run here, for a moment or, frozen, for longer than a lease. */
    void mayBeInterrupted() {
        if (!canRun() || !exposed) {
            return;
        }
        if (chance.fault("crash", 0.2, this)) {
            die();
        } else if (chance.fault("pause", 0.5, this)) {
            freeze();
        } else if (chance.oneIn(12)) {
            // Its other threads might wait for the monitor, which tasks on this thread would not.
            frozen = Monitors.areHeld();
            world.meanwhile(3, false);
            frozen = false;
        }
    }

    private void freeze() {
        frozen = true;
        String leased = "SELECT token FROM outbox_lane WHERE token IS NOT NULL";
        List<String> tokens = database.run(leased);
        database.advance(chance.random.nextInt(25_000));
        world.meanwhile(40, true);
        if (!database.run(leased).containsAll(tokens)) {
            chance.note("takeover", this);
        }
        world.journal.add("thaw: " + this);
        frozen = false;
    }

    @Override
    public long nanos() {
        return skew + database.millis() * 1_000_000;
    }

    /** A stop sleeps until the node's other threads have finished. */
    @Override
    public void sleep(Duration time) {
        foundNothing();
        if (stopping && !isBusy()) {
            assertThat(tasks).as("the work that a stop waits for").isNotEmpty();
            runATask();
        }
    }

    @Override
    public String toString() {
        return name + "/" + release.name();
    }
}
