package org.eeoutbox.store;

import java.sql.SQLException;
import java.util.Set;
import java.util.TreeSet;
import org.eeoutbox.OutboxException;

/** The one row whose lock allows appending to the log and adding lanes. */
final class Head {
    static final String LOCK = "SELECT last_position FROM outbox_head WHERE id = 1 FOR UPDATE";

    /** Never earlier than that of the row before, whatever the database's clock does. */
    static final String TIME = "(SELECT logged_at FROM outbox_head WHERE id = 1)";

    private Head() {}

    /** Puts back the two rows that the schema starts with, if the tables have been emptied, as test suites do. */
    static void refill(Sql sql, Dialect dialect, int version) throws SQLException {
        refill(sql, dialect, "outbox_history", "(id, archived_through) VALUES (1, 0)");
        refill(sql, dialect, "outbox_head", "VALUES (1, 0, " + version + ", 1, CURRENT_TIMESTAMP)");
    }

    private static void refill(Sql sql, Dialect dialect, String table, String row) throws SQLException {
        if (sql.number("SELECT COUNT(*) FROM " + table) == 0) {
            String insert = "INSERT INTO " + table + " " + row;
            try {
                dialect.insertIfAbsent(sql, insert);
            } catch (SQLException e) {
                throw new OutboxException(
                        "The table %s has been emptied, and this role could not put its row back. Have this run: %s"
                                .formatted(table, insert),
                        e);
            }
        }
    }

    /** Waits for the lock and returns the last position given out. */
    static long lock(Sql sql) throws SQLException {
        return sql.first(LOCK, row -> row.getLong(1)).orElseThrow();
    }

    static long read(Sql sql) throws SQLException {
        return sql.number("SELECT last_position FROM outbox_head WHERE id = 1");
    }

    /** Comes before the rows are appended, which take their {@link #TIME} from it. */
    static void advance(Sql sql, long lastPosition) throws SQLException {
        sql.update(
                "UPDATE outbox_head SET last_position = ?, logged_at = GREATEST(logged_at, CURRENT_TIMESTAMP) WHERE id = 1",
                lastPosition);
    }

    /** The caller holds the lock. */
    static void addLanes(Sql sql, Set<String> topics) throws SQLException {
        for (String topic : withoutLane(sql, topics)) {
            sql.update("INSERT INTO outbox_lane (topic) VALUES (?)", topic);
        }
    }

    /** Takes the lock only if the lane is missing, so that waiting for a lane's row never holds up the move. */
    static void ensureLane(Sql sql, String topic) throws SQLException {
        if (!withoutLane(sql, Set.of(topic)).isEmpty()) {
            lock(sql);
            addLanes(sql, Set.of(topic));
        }
    }

    private static Set<String> withoutLane(Sql sql, Set<String> topics) throws SQLException {
        var missing = new TreeSet<>(topics);
        sql.list("SELECT topic FROM outbox_lane WHERE topic = ANY (?)", row -> row.getString(1), Sql.texts(topics))
                .forEach(missing::remove);
        return missing;
    }
}
