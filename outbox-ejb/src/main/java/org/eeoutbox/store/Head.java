package org.eeoutbox.store;

import java.sql.SQLException;

/** The one row whose lock allows appending to the log and adding lanes. */
final class Head {
    static final String LOCK = "SELECT last_position FROM outbox_head WHERE id = 1 FOR UPDATE";

    /** Never earlier than that of the row before, whatever the database's clock does. */
    static final String TIME = "(SELECT logged_at FROM outbox_head WHERE id = 1)";

    private Head() {}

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
    static void addLane(Sql sql, String topic) throws SQLException {
        if (!hasLane(sql, topic)) {
            sql.update("INSERT INTO outbox_lane (topic) VALUES (?)", topic);
        }
    }

    /** Takes the lock only if the lane is missing, so that waiting for a lane's row never holds up the move. */
    static void ensureLane(Sql sql, String topic) throws SQLException {
        if (!hasLane(sql, topic)) {
            lock(sql);
            addLane(sql, topic);
        }
    }

    private static boolean hasLane(Sql sql, String topic) throws SQLException {
        return sql.first("SELECT 1 FROM outbox_lane WHERE topic = ?", row -> true, topic)
                .isPresent();
    }
}
