package org.eeoutbox.bench;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** The consumer's table. Each event updates its key's row, which also counts what comes out of order. */
public final class Effects {
    private static final int CAP_SECONDS = 780;

    private final Env env;

    public Effects(Env env) {
        this.env = env;
    }

    /** The work of every handler. */
    public static void apply(Connection connection, String key, int id) {
        try (PreparedStatement update = connection.prepareStatement(
                "UPDATE totals SET applied = applied + 1, late = late + CAST(last_id > ? AS INTEGER), last_id = GREATEST(last_id, ?) WHERE customer = ?")) {
            update.setInt(1, id);
            update.setInt(2, id);
            update.setString(3, key);
            update.executeUpdate();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void apply(Connection connection, Event event) {
        apply(connection, event.key(), Event.idOf(event.json()));
    }

    void reset(boolean backlog) throws SQLException {
        env.execute("""
                CREATE TABLE IF NOT EXISTS totals (customer TEXT PRIMARY KEY, applied INTEGER, late INTEGER, last_id INTEGER) WITH (fillfactor = 50);
                TRUNCATE totals;
                INSERT INTO totals SELECT 'key-' || n, 0, 0, -1 FROM generate_series(0, 999) n""");
        env.settle(backlog);
    }

    /** Times a backlog from its first effect, so that no contender pays for a tick or for connecting. */
    public Result time(int backlog, Loop.Step start) throws Exception {
        reset(true);
        start.run();
        long before = await(1);
        Cpu cpu = Cpu.now();
        long began = System.nanoTime();
        await(backlog);
        return checked(backlog, (backlog - before) / Workloads.secondsSince(began), cpu);
    }

    /** Returns how many have been applied. */
    long await(int count) throws SQLException, InterruptedException {
        long start = System.nanoTime();
        long applied = applied();
        for (; applied < count && Workloads.secondsSince(start) < CAP_SECONDS; applied = applied()) {
            Thread.sleep(count - applied > 2000 ? 100 : 10);
        }
        return applied;
    }

    long applied() throws SQLException {
        return env.number("SELECT SUM(applied) FROM totals");
    }

    Result checked(int events, double rate, Cpu since) throws SQLException, InterruptedException {
        String usage = since.perEventSince(events);
        // Time for late repeats.
        Thread.sleep(200);
        int more = (int) applied() - events;
        return new Result(
                rate,
                0,
                0,
                Math.max(0, -more),
                Math.max(0, more),
                (int) env.number("SELECT SUM(late) FROM totals"),
                usage);
    }
}
