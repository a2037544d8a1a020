package org.eeoutbox.internal.retention;

import java.util.List;
import org.eeoutbox.internal.jdbc.Database;

/** The months of a log that {@code server-config/postgresql/partition-log.sql} has partitioned. */
public final class Partitions {
    private static final String BUSY = """
            SELECT 1 FROM outbox_lane l LEFT JOIN outbox_purged p ON p.topic = l.topic
             WHERE (SELECT g.log_position FROM outbox_log g WHERE %s ORDER BY g.topic, g.log_position LIMIT 1) <= ?
            UNION ALL
            SELECT 1 FROM outbox_held WHERE log_position BETWEEN ? AND ? OR content_position BETWEEN ? AND ?
            LIMIT 1""";

    private final Database database;

    /** A month that is over, with its first and last position. An empty one has 0 for both. */
    public record Partition(String name, long first, long last) {
        public boolean holds(long position) {
            return first <= position && position <= last;
        }
    }

    public Partitions(Database database) {
        this.database = database;
    }

    public boolean exist() {
        return database.autoCommit(database.dialect()::isPartitioned);
    }

    /** Adds the coming months. Without one, its events go to the default partition. */
    public void add() {
        database.autoCommit(sql -> sql.list("SELECT outbox_add_partitions()", row -> true));
    }

    /** Returns those up to a position in which no event is unsent or held. */
    public List<Partition> finished(long through) {
        return database
                .autoCommit(sql -> sql.list(
                        "SELECT * FROM outbox_past_partitions() WHERE last_position <= ?",
                        row -> new Partition(row.getString(1), row.getLong(2), row.getLong(3)),
                        through))
                .stream()
                .filter(partition -> isBehind(
                        "CASE l.state WHEN 'ENDED' THEN " + partition.last() + " ELSE l.cursor_position END",
                        partition))
                .toList();
    }

    /** Drops it if retention has passed all of its events. If the log is too busy to lock, it stays for the next time. */
    public void drop(Partition partition) {
        if (isBehind("p.log_position, p.others_position", partition)) {
            database.autoCommit(sql -> sql.list("SELECT outbox_drop_partition(?)", row -> true, partition.name()));
        }
    }

    private boolean isBehind(String position, Partition partition) {
        String busy = BUSY.formatted(database.dialect().logAfter("l.topic", "GREATEST(" + position + ", ?)"));
        long first = partition.first();
        long last = partition.last();
        return database.transaction(sql -> sql.first(busy, row -> true, first - 1, last, first, last, first, last)
                .isEmpty());
    }
}
