package org.eeoutbox.internal.status;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Trouble;

/** What each node has said is failing on it. */
public final class TroubleRows {
    /** How often a node renews its rows. */
    public static final Duration RENEWAL = Duration.ofSeconds(10);
    /** Older rows are those of a node that has died. */
    private static final long LIFE_MILLIS = RENEWAL.multipliedBy(4).toMillis();

    private static final String ADD =
            "INSERT INTO outbox_trouble (node, slot, duty, reason, since, seen_at) VALUES (?, ?, ?, ?, " + Sql.LATER
                    + ", CURRENT_TIMESTAMP)";

    private final Database database;

    public TroubleRows(Database database) {
        this.database = database;
    }

    /** Replaces a node's rows. */
    public void save(String node, List<Troubles.Current> troubles) {
        database.transaction(sql -> {
            sql.update("DELETE FROM outbox_trouble WHERE node = ? OR seen_at < " + Sql.LATER, node, -LIFE_MILLIS);
            for (int slot = 0; slot < troubles.size(); slot++) {
                Troubles.Current trouble = troubles.get(slot);
                sql.update(
                        ADD,
                        node,
                        slot,
                        trouble.duty().name(),
                        trouble.reason(),
                        -trouble.age().toMillis());
            }
            return true;
        });
    }

    // A later release may know more duties.
    static List<Trouble> current(Sql sql) throws SQLException {
        return sql.list(
                "SELECT * FROM outbox_trouble WHERE duty = ANY (?) AND seen_at >= " + Sql.LATER
                        + " ORDER BY node, slot",
                row -> new Trouble(
                        Duty.valueOf(row.getString("duty")),
                        row.getString("reason"),
                        Sql.instant(row, "since"),
                        row.getString("node")),
                Sql.texts(Stream.of(Duty.values()).map(Duty::name).toList()),
                -LIFE_MILLIS);
    }
}
