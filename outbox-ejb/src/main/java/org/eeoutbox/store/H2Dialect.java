package org.eeoutbox.store;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** H2 runs inside one server, so there is no other node that could freeze or migrate. */
final class H2Dialect implements Dialect {
    private static final String DUPLICATE_KEY = "23505";

    private static final String DUE = """
            SELECT seq, size_bytes, topic FROM (
                SELECT seq, size_bytes, topic, MAX(created_at) OVER (ORDER BY seq) AS place
                  FROM (SELECT seq, size_bytes, topic, created_at FROM outbox_pending
                         WHERE wait_until IS NULL ORDER BY wait_until, seq LIMIT ?1)
                UNION ALL
                (SELECT seq, size_bytes, topic, wait_until FROM outbox_pending
                  WHERE %s ORDER BY wait_until, seq LIMIT ?1))
             ORDER BY place, seq LIMIT ?1""".formatted(Sql.isDue("wait_until"));

    private static final String COPY = """
            INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, tenant, source,
                    payload_version, traceparent, content_type, headers, payload, payload_bytes, size_bytes,
                    created_at, unsent_since, erased_at, logged_at)
            SELECT ?, event_id, topic, event_type, event_key, tenant, source, payload_version, traceparent,
                   content_type, headers, payload, payload_bytes, size_bytes, created_at,
                   COALESCE(wait_until, created_at), erased_at, %s
              FROM OLD TABLE (DELETE FROM outbox_pending WHERE seq = ?)""".formatted(Head.TIME);

    private record Pending(long seq, int size, String topic) {}

    @Override
    public String folder() {
        return "h2";
    }

    @Override
    public void checkDurable(Sql sql) throws SQLException {
        String delayed = """
                SELECT 1 FROM information_schema.settings
                 WHERE setting_name = 'WRITE_DELAY' AND setting_value <> '0' AND DATABASE_PATH() IS NOT NULL""";
        if (sql.first(delayed, row -> true).isPresent()) {
            throw new OutboxException("This H2 database can lose commits when the server is killed;"
                    + " add ;WRITE_DELAY=0 to its JDBC URL");
        }
    }

    @Override
    public Optional<String> schemaOfTables(Sql sql) throws SQLException {
        return sql.first(
                "SELECT table_schema FROM information_schema.tables WHERE table_schema = CURRENT_SCHEMA AND UPPER(table_name) = 'OUTBOX_HEAD'",
                row -> row.getString(1));
    }

    @Override
    public List<String> missingGrants(Sql sql, List<String> needed) {
        return List.of();
    }

    @Override
    public String connectionQuery() {
        return "SELECT CONCAT(DATABASE(), DATABASE_PATH(), '/', SESSION_ID())";
    }

    @Override
    public void lockSchema(Sql sql) {}

    @Override
    public void guard(Sql sql) {}

    @Override
    public String logAfter(String column, String value, String position) {
        return "g.%1$s = %2$s AND g.%1$s = %2$s AND g.log_position > %3$s".formatted(column, value, position);
    }

    @Override
    public void guardReport(Sql sql) {}

    @Override
    public void groupByHashing(Sql sql) {}

    @Override
    public String keyBefore() {
        return "g.event_key = ? AND g.event_key = ? AND g.log_position < ?";
    }

    @Override
    public String insertFromUpdate(String insert, String update) {
        return insert + " FROM FINAL TABLE (" + update + ")";
    }

    @Override
    public Moved move(Database database, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            // Taking a row lock is a write, and H2 saves its file after each.
            if (due(sql, 1).isEmpty()) {
                return new Moved(0, false, Set.of());
            }
            Optional<Long> head = sql.first(Head.LOCK + " SKIP LOCKED", row -> row.getLong(1));
            if (head.isEmpty()) {
                return new Moved(0, true, Set.of());
            }
            List<Pending> due = due(sql, maxEvents);
            List<Pending> picked = Batches.within(due, Pending::size, maxBytes);
            Head.advance(sql, head.get());
            int moved = 0;
            for (Pending event : picked) {
                moved += sql.update(COPY, head.get() + moved + 1, event.seq());
            }
            Head.advance(sql, head.get() + moved);
            Set<String> topics = picked.stream().map(Pending::topic).collect(Collectors.toSet());
            for (String topic : topics) {
                Head.addLane(sql, topic);
            }
            return new Moved(moved, due.size() == maxEvents || picked.size() < due.size(), topics);
        });
    }

    private static List<Pending> due(Sql sql, int limit) throws SQLException {
        return sql.list(DUE, row -> new Pending(row.getLong(1), row.getInt(2), row.getString(3)), limit);
    }

    @Override
    public boolean insertIfAbsent(Sql sql, String insert, @Nullable Object... values) throws SQLException {
        try {
            return sql.update(insert, values) == 1;
        } catch (SQLException e) {
            if (DUPLICATE_KEY.equals(e.getSQLState())) {
                return false;
            }
            throw e;
        }
    }
}
