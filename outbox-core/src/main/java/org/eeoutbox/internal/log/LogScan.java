package org.eeoutbox.internal.log;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.Scope;

/** Finds a scope's next events at a cost that does not depend on the size of the log. It reads no payloads. */
public final class LogScan {
    /** What a filter that no index serves may look at in one scan. */
    private static final int MAX_ROWS = 20_000;

    private static final String ROWS =
            "SELECT g.log_position, g.size_bytes, g.topic, g.event_type, g.tenant, g.origin FROM outbox_log g WHERE ";

    public record Slot(long position, int size, boolean matches) {}

    /** The slots match. Every position up to {@code through} has been looked at. */
    public record Found(List<Slot> slots, long through) {}

    private final Sql sql;
    private final Dialect dialect;
    private final Scope scope;

    private final boolean ownOnly;

    /** For the events that this outbox has published. */
    public LogScan(Sql sql, Dialect dialect, Scope scope) {
        this(sql, dialect, scope, true);
    }

    /** Also for received events, and corrections for one lane. */
    public static LogScan ofEveryRow(Sql sql, Dialect dialect) {
        return new LogScan(sql, dialect, Scope.ALL, false);
    }

    private LogScan(Sql sql, Dialect dialect, Scope scope, boolean ownOnly) {
        this.ownOnly = ownOnly;
        this.sql = sql;
        this.dialect = dialect;
        this.scope = scope;
    }

    public Found scan(long after, long head, int limit) throws SQLException {
        var slots = new ArrayList<Slot>();
        long through = after;
        for (int rows = limit, spent = 0;
                through < head && spent < MAX_ROWS;
                spent += rows, rows = Math.min(4 * rows, MAX_ROWS / 2)) {
            Found next = next(through, head, rows);
            slots.addAll(next.slots());
            if (slots.size() >= limit) {
                boolean more = slots.size() > limit;
                return new Found(
                        slots.subList(0, limit), more ? slots.get(limit - 1).position() : next.through());
            }
            through = next.through();
        }
        return new Found(slots, through);
    }

    /** Merges one index range for each tenant or topic, as far as all of them have been read. */
    private Found next(long after, long head, int rows) throws SQLException {
        String column = scope.tenants() == null ? "topic" : "tenant";
        Set<String> values = scope.tenants() == null ? scope.topics() : scope.tenants();
        var ranges = new ArrayList<List<Slot>>();
        int each = values == null ? rows : Math.min(rows, 16 + rows / values.size());
        if (values == null) {
            ranges.add(sql.list(ROWS + "g.log_position > ? ORDER BY g.log_position LIMIT ?", this::slot, after, each));
        } else {
            String range =
                    ROWS + dialect.logAfter(column, "?", "?") + " ORDER BY g." + column + ", g.log_position LIMIT ?";
            for (String value : values) {
                ranges.add(sql.list(range, this::slot, value, value, after, each));
            }
        }
        long through = ranges.stream()
                .filter(range -> range.size() == each)
                .mapToLong(range -> range.get(each - 1).position())
                .reduce(head, Math::min);
        return new Found(
                ranges.stream()
                        .flatMap(List::stream)
                        .filter(slot -> slot.matches() && slot.position() <= through)
                        .sorted(Comparator.comparingLong(Slot::position))
                        .toList(),
                through);
    }

    private Slot slot(ResultSet row) throws SQLException {
        return new Slot(
                row.getLong(1),
                row.getInt(2),
                (!ownOnly || row.getString(6) == null)
                        && scope.has(row.getString(3), row.getString(4), row.getString(5)));
    }
}
