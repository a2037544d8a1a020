package org.eeoutbox.internal.log;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.LogRows;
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

    /** Gives out positions. It comes before the rows are appended, which take their {@link #TIME} from it. */
    public static void advance(Sql sql, long positions) throws SQLException {
        sql.update(LogRows.ADVANCE_HEAD, positions);
    }

    /** Gives each topic that has no destination the default one. The caller holds the lock. */
    public static void addDestinations(Sql sql, Set<String> topics) throws SQLException {
        for (String topic : withoutDestination(sql, topics)) {
            Route route = Route.defaultFor(topic);
            sql.update(
                    "INSERT INTO outbox_lane (kind, topic, target, transport) VALUES ('DESTINATION', ?, ?, ?)",
                    topic,
                    "queue:" + route.destination(),
                    route.transport());
        }
    }

    /** Takes the lock only if one is missing, so that waiting for a lane's row never holds up the move. */
    public static void ensureDestinations(Sql sql, Set<String> topics) throws SQLException {
        if (!withoutDestination(sql, topics).isEmpty()) {
            lock(sql);
            addDestinations(sql, topics);
        }
    }

    private static Set<String> withoutDestination(Sql sql, Set<String> topics) throws SQLException {
        var missing = new TreeSet<>(topics);
        sql.each(
                "SELECT topic FROM outbox_lane WHERE topic = ANY (?) AND kind = 'DESTINATION'",
                row -> missing.remove(row.getString(1)),
                Sql.texts(topics));
        return missing;
    }
}
