package org.eeoutbox.bench;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The bare polling loop: one thread locks a batch, sends it in one JMS transaction, and deletes it. It keeps no history. */
public class Floor implements Contender {
    private static final String SELECT =
            "SELECT id, event_key, payload FROM outbox ORDER BY id LIMIT " + Env.BATCH + " FOR UPDATE SKIP LOCKED";

    private final Env env;
    private final Env.Sender sender;
    private @Nullable Loop relay;

    /** The same loop, with the properties that EE Outbox puts on a message. */
    public static final class WithEnvelope extends Floor {
        private final long run = new Random().nextLong();

        public WithEnvelope(Env env) throws SQLException {
            super(env);
        }

        @Override
        Map<String, String> properties(long position, String key) {
            String id = new UUID(run, position).toString();
            return Map.ofEntries(
                    Map.entry("_AMQ_DUPL_ID", id + "@" + position),
                    Map.entry("JMSXGroupID", Integer.toString(key.hashCode() & 1023)),
                    Map.entry("cloudEvents_specversion", "1.0"),
                    Map.entry("cloudEvents_id", id),
                    Map.entry("cloudEvents_source", "/bench"),
                    Map.entry("cloudEvents_type", "OrderPlaced"),
                    Map.entry("cloudEvents_time", Instant.now().toString()),
                    Map.entry("cloudEvents_sequence", Long.toString(1_000_000_000_000_000_000L + position)),
                    Map.entry("cloudEvents_datacontenttype", "application/json"),
                    Map.entry("cloudEvents_subject", key));
        }
    }

    public Floor(Env env) throws SQLException {
        this.env = env;
        sender = env.transactedSender();
        env.execute("CREATE TABLE outbox (id bigserial PRIMARY KEY, event_key text NOT NULL, payload text NOT NULL)");
    }

    Map<String, String> properties(long position, String key) {
        return Map.of("key", key);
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
                    sender.send(rows.getString(3), properties(rows.getLong(1), rows.getString(2)));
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
