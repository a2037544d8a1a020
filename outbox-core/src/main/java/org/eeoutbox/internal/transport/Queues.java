package org.eeoutbox.internal.transport;

import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.status.LaneStatus;

/** Stores what brokers tell of their queues, so that every node can show it. */
public final class Queues {
    private static final Duration RENEWAL = Duration.ofMinutes(1);

    /** Older rows are of queues that no node looks at any more. */
    private static final long LIFE_MILLIS = RENEWAL.multipliedBy(3).toMillis();

    private final Database database;
    private final Map<Name, Stored> stored = new ConcurrentHashMap<>();
    private volatile long renewedAt = Clock.SYSTEM.nanos();

    public record Name(String transport, String queue) {}

    /** The time is that of the last report. */
    private record Stored(long messages, int consumers, long at) {
        boolean is(long depth, int readers) {
            return messages == depth && consumers == readers;
        }
    }

    public Queues(Database database) {
        this.database = database;
    }

    /** Writes what is news, renews the rest together, and never fails what it is called from. */
    public void note(Name name, DestinationReport report) {
        if (report.messages() < 0) {
            return;
        }
        stored.values().removeIf(last -> Clock.SYSTEM.hasPassed(RENEWAL, last.at()));
        Stored last = stored.get(name);
        try {
            if (last == null || !last.is(report.messages(), report.consumers())) {
                write(name, report);
            }
            stored.put(name, new Stored(report.messages(), report.consumers(), Clock.SYSTEM.nanos()));
            if (Clock.SYSTEM.hasPassed(RENEWAL, renewedAt)) {
                renewedAt = Clock.SYSTEM.nanos();
                renew(name.transport());
            }
        } catch (DatabaseException e) {
            System.getLogger(Queues.class.getName()).log(Level.DEBUG, "Storing a queue's depth failed", e);
        }
    }

    private void write(Name name, DestinationReport report) {
        Object[] values = {report.messages(), report.consumers(), name.transport(), name.queue()};
        database.autoCommit(sql -> sql.update(
                                "UPDATE outbox_queue SET messages = ?, consumers = ?, seen_at = CURRENT_TIMESTAMP WHERE transport = ? AND destination = ?",
                                values)
                        > 0
                || database.dialect()
                        .insertIfAbsent(
                                sql,
                                "INSERT INTO outbox_queue (messages, consumers, transport, destination, seen_at) VALUES (?, ?, ?, ?, CURRENT_TIMESTAMP)",
                                values));
    }

    private void renew(String transport) {
        database.autoCommit(sql -> {
            // Where another node has written something else, this one's next report is news.
            Map<Name, LaneStatus.Queue> rows = current(sql);
            stored.entrySet().removeIf(own -> {
                LaneStatus.Queue row = rows.get(own.getKey());
                return row == null || !own.getValue().is(row.messages(), row.consumers());
            });
            return sql.update(
                    "UPDATE outbox_queue SET seen_at = CURRENT_TIMESTAMP WHERE transport = ? AND destination = ANY (?)",
                    transport,
                    Sql.texts(stored.keySet().stream().map(Name::queue).toList()));
        });
    }

    public static Map<Name, LaneStatus.Queue> current(Sql sql) throws SQLException {
        var queues = new HashMap<Name, LaneStatus.Queue>();
        sql.each(
                "SELECT * FROM outbox_queue WHERE seen_at >= " + Sql.LATER,
                row -> queues.put(
                        new Name(row.getString("transport"), row.getString("destination")),
                        new LaneStatus.Queue(
                                row.getLong("messages"), row.getInt("consumers"), Sql.instant(row, "seen_at"))),
                -LIFE_MILLIS);
        return queues;
    }
}
