package org.eeoutbox.internal.log;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.eeoutbox.internal.jdbc.Sql;

/** The one row whose lock allows appending to the log and adding lanes. */
public final class Head {
    public static final String LOCK = "SELECT last_position FROM outbox_head WHERE id = 1 FOR UPDATE";

    /** Never earlier than that of the row before, whatever the database's clock does. */
    public static final String TIME = "(SELECT logged_at FROM outbox_head WHERE id = 1)";

    private Head() {}

    /** Waits for the lock and returns the last position given out. */
    public static long lock(Sql sql) throws SQLException {
        return sql.first(LOCK, row -> row.getLong(1)).orElseThrow();
    }

    public static long read(Sql sql) throws SQLException {
        return sql.number("SELECT last_position FROM outbox_head WHERE id = 1");
    }

    /** When the log last grew. Empty if the table has been emptied. */
    public static Optional<Instant> movedAt(Sql sql) throws SQLException {
        return sql.first("SELECT logged_at FROM outbox_head", row -> Sql.instant(row, "logged_at"));
    }

    /** Comes before the rows are appended, which take their {@link #TIME} from it. */
    public static void advance(Sql sql, long lastPosition) throws SQLException {
        sql.update(
                "UPDATE outbox_head SET last_position = ?, logged_at = GREATEST(logged_at, CURRENT_TIMESTAMP) WHERE id = 1",
                lastPosition);
    }

    /** Its nodes would send received events on, ignore a route's format, and remove events that a further lane has yet to get. */
    public static void shutOutVersion1(Sql sql) throws SQLException {
        sql.update("UPDATE outbox_head SET usable_from = 2 WHERE id = 1 AND usable_from < 2");
    }

    /** The caller holds the lock. */
    public static void addLanes(Sql sql, Set<String> topics) throws SQLException {
        for (String topic : withoutLane(sql, topics)) {
            sql.update("INSERT INTO outbox_lane (topic) VALUES (?)", topic);
        }
    }

    /** Takes the lock only if the lane is missing, so that waiting for a lane's row never holds up the move. */
    public static void ensureLane(Sql sql, String topic) throws SQLException {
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
