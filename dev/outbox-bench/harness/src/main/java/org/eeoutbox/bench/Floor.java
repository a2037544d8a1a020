package org.eeoutbox.bench;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The bare polling loop: one thread locks a batch, sends it in one JMS transaction, and deletes it. It keeps no history. */
public final class Floor implements Contender {
    private static final String SELECT =
            "SELECT id, event_key, payload FROM outbox ORDER BY id LIMIT " + Env.BATCH + " FOR UPDATE SKIP LOCKED";

    private final Env env;
    private final Env.Sender sender;
    private final long run = new Random().nextLong();
    private @Nullable Loop relay;

    public Floor(Env env) throws SQLException {
        this.env = env;
        sender = env.transactedSender();
        env.execute("CREATE TABLE outbox (id bigserial PRIMARY KEY, event_key text NOT NULL, payload text NOT NULL)");
    }

    @Override
    public void publish(Event event) throws SQLException {
        try (Connection connection = env.dataSource().getConnection();
                PreparedStatement insert = insert(connection)) {
            connection.setAutoCommit(false);
            Env.insertOrder(connection, event);
            insert.setString(1, event.key());
            insert.setString(2, event.json());
            insert.executeUpdate();
            connection.commit();
        }
    }

    @Override
    public void publishAll(List<Event> events) throws SQLException {
        try (Connection connection = env.dataSource().getConnection();
                PreparedStatement insert = insert(connection)) {
            for (Event event : events) {
                insert.setString(1, event.key());
                insert.setString(2, event.json());
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    private static PreparedStatement insert(Connection connection) throws SQLException {
        return connection.prepareStatement("INSERT INTO outbox (event_key, payload) VALUES (?, ?)");
    }

    @Override
    public void startRelay() {
        relay = new Loop(() -> {
            if (relayBatch() < Env.BATCH) {
                Thread.sleep(Env.POLL_MS);
            }
        });
    }

    private int relayBatch() throws Exception {
        try (Connection connection = env.dataSource().getConnection();
                PreparedStatement select = connection.prepareStatement(SELECT);
                PreparedStatement delete = connection.prepareStatement("DELETE FROM outbox WHERE id = ANY (?)")) {
            connection.setAutoCommit(false);
            var ids = new ArrayList<Long>();
            try (ResultSet rows = select.executeQuery()) {
                while (rows.next()) {
                    ids.add(rows.getLong(1));
                    sender.sendInEnvelope(
                            new UUID(run, rows.getLong(1)).toString(), rows.getString(2), rows.getString(3));
                }
            }
            if (!ids.isEmpty()) {
                sender.commit();
                delete.setArray(1, connection.createArrayOf("int8", ids.toArray()));
                delete.executeUpdate();
            }
            connection.commit();
            return ids.size();
        }
    }

    @Override
    public void stopRelay() throws InterruptedException {
        requireNonNull(relay).stop();
    }
}
