package org.eeoutbox.bench.deployed;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.eeoutbox.bench.Contender;
import org.eeoutbox.bench.Env;
import org.eeoutbox.bench.Event;
import org.eeoutbox.internal.assembly.Scheduler;
import org.jspecify.annotations.Nullable;

/** The relay has no switch. Holding the head's lock keeps a backlog in the pending table, so that a drain includes the move. */
final class Deployed implements Contender {
    private final Env env;
    private final Orders orders;
    private final Scheduler scheduler;
    private @Nullable Connection holdingTheHead;
    private boolean paused;

    Deployed(Env env, Orders orders, Scheduler scheduler) {
        this.env = env;
        this.orders = orders;
        this.scheduler = scheduler;
    }

    @Override
    public void publish(Event event) throws SQLException {
        orders.place(event);
    }

    @Override
    public void publishAll(List<Event> events) {
        orders.publish(events);
    }

    /** As an SQL producer would, for backlogs that would take long to publish. */
    void insertAll(List<Event> events) throws SQLException {
        String sql =
                "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, source, payload) VALUES (?, ?, 'OrderPlaced', ?, '/bench', ?)";
        try (Connection connection = env.dataSource().getConnection();
                PreparedStatement insert = connection.prepareStatement(sql)) {
            connection.setAutoCommit(false);
            for (Event event : events) {
                // It starts with the time, as the library's ids do.
                insert.setString(
                        1,
                        new UUID(
                                        System.currentTimeMillis() << 16 | 0x7000,
                                        ThreadLocalRandom.current().nextLong())
                                .toString());
                insert.setString(2, event.queue());
                insert.setString(3, event.key());
                insert.setString(4, event.json());
                insert.addBatch();
            }
            insert.executeBatch();
            connection.setAutoCommit(true);
        }
    }

    /** A paused lane is left alone as a stalled one is, and the move goes on. */
    @Override
    public void withoutBroker() throws SQLException {
        env.execute("UPDATE outbox_lane SET is_paused = TRUE");
        startRelay();
        paused = true;
    }

    @Override
    public void awaitRest() throws Exception {
        env.awaitNone("outbox_pending");
    }

    @Override
    public void startRelay() throws SQLException {
        if (paused) {
            env.execute("UPDATE outbox_lane SET is_paused = FALSE");
            paused = false;
            scheduler.tick();
        }
        if (holdingTheHead != null) {
            holdingTheHead.setAutoCommit(true);
            holdingTheHead.close();
            holdingTheHead = null;
        }
        scheduler.wake();
    }

    @Override
    public void stopRelay() throws SQLException {
        if (holdingTheHead == null) {
            Connection connection = env.dataSource().getConnection();
            holdingTheHead = connection;
            connection.setAutoCommit(false);
            try (Statement statement = connection.createStatement()) {
                statement.execute("SELECT last_position FROM outbox_head WHERE id = 1 FOR UPDATE");
            }
        }
    }
}
