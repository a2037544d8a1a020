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

    public record Name(String transport, String queue) {}

    private record Stored(long messages, int consumers, long at) {}

    public Queues(Database database) {
        this.database = database;
    }

    /** Writes only what is news, and never fails what it is called from. */
    public void note(Name name, DestinationReport report) {
        stored.values().removeIf(last -> Clock.SYSTEM.hasPassed(RENEWAL, last.at()));
        Stored last = stored.get(name);
        if (report.messages() < 0
                || (last != null && last.messages() == report.messages() && last.consumers() == report.consumers())) {
            return;
        }
        try {
            database.autoCommit(sql -> {
                Object[] values = {report.messages(), report.consumers(), name.transport(), name.queue()};
                return sql.update(
                                        "UPDATE outbox_queue SET messages = ?, consumers = ?, seen_at = CURRENT_TIMESTAMP WHERE transport = ? AND destination = ?",
                                        values)
                                > 0
                        || database.dialect()
                                .insertIfAbsent(
                                        sql,
                                        "INSERT INTO outbox_queue (messages, consumers, transport, destination, seen_at) VALUES (?, ?, ?, ?, CURRENT_TIMESTAMP)",
                                        values);
            });
            stored.put(name, new Stored(report.messages(), report.consumers(), Clock.SYSTEM.nanos()));
        } catch (DatabaseException e) {
            System.getLogger(Queues.class.getName()).log(Level.DEBUG, "Storing a queue's depth failed", e);
        }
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
