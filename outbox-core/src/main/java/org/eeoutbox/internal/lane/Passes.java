package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.State;

/** The rows of {@code outbox_passed}, which say when a lane's cursor passed the events that never had a held row. */
public final class Passes {
    private static final String SELECT = "SELECT g.log_position, g.passed_at, g.outcome FROM outbox_passed g WHERE ";
    private static final int AT_ONCE = 100;

    public record Pass(Instant at, State outcome) {}

    private final NavigableMap<Long, Pass> byPosition = new TreeMap<>();

    /** For events that may lie far apart. Not a subquery, which MariaDB would run from the lane's start. */
    public Passes(Sql sql, Dialect dialect, long lane, List<Long> positions) throws SQLException {
        String next =
                "(" + SELECT + dialect.logAfter("lane_id", "?", "?") + " ORDER BY g.lane_id, g.log_position LIMIT 1)";
        for (int from = 0; from < positions.size(); from += AT_ONCE) {
            List<Long> some = positions.subList(from, Math.min(positions.size(), from + AT_ONCE));
            read(
                    sql,
                    String.join(" UNION ALL ", Collections.nCopies(some.size(), next)),
                    some.stream()
                            .flatMap(position -> Stream.of(lane, lane, position - 1))
                            .toArray());
        }
    }

    /** For all of a lane's events from one position to another. */
    public Passes(Sql sql, Dialect dialect, long lane, long first, long last) throws SQLException {
        this(sql, dialect, lane, List.of(last));
        read(sql, SELECT + "g.lane_id = ? AND g.log_position BETWEEN ? AND ?", lane, first, last);
    }

    public static void add(Sql sql, long lane, long position, Pass pass) throws SQLException {
        sql.update(
                "INSERT INTO outbox_passed (lane_id, log_position, passed_at, outcome) VALUES (?, ?, ?, ?)",
                lane,
                position,
                pass.at(),
                pass.outcome().name());
    }

    private void read(Sql sql, String query, Object... values) throws SQLException {
        sql.each(
                query,
                row -> byPosition.put(
                        row.getLong(1), new Pass(Sql.instant(row, "passed_at"), State.valueOf(row.getString(3)))),
                values);
    }

    /** Deletes the lane's rows after one position and up to another, but for those that were read. */
    public void removeOthers(Sql sql, long lane, long after, long through) throws SQLException {
        var bounds = new ArrayList<>(List.of(after));
        bounds.addAll(byPosition.subMap(after, false, through, true).keySet());
        bounds.add(through + 1);
        sql.batch(
                "DELETE FROM outbox_passed WHERE lane_id = ? AND log_position > ? AND log_position < ?",
                IntStream.range(1, bounds.size()).boxed().toList(),
                gap -> List.of(lane, bounds.get(gap - 1), bounds.get(gap)));
    }

    public Optional<Pass> of(long position) {
        return Optional.ofNullable(byPosition.ceilingEntry(position)).map(Map.Entry::getValue);
    }
}
