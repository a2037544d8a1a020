package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.State;

/** Reads {@code outbox_passed}, which says when a lane's cursor passed the events that never had a held row. */
public final class Passes {
    private static final String NEXT = "SELECT g.log_position, g.passed_at, g.outcome FROM outbox_passed";
    private static final int AT_ONCE = 100;

    public record Pass(Instant at, State outcome) {}

    private final NavigableMap<Long, Pass> byPosition = new TreeMap<>();

    /** For a lane's next events from a position on. Not a subquery, which MariaDB would run from the topic's start. */
    public Passes(Sql sql, Dialect dialect, String lane, long position, int events) throws SQLException {
        read(sql, NEXT + dialect.nextOfTopic(), lane, lane, position - 1, events);
    }

    /** For events that may lie far apart. */
    public Passes(Sql sql, Dialect dialect, String lane, List<Long> positions) throws SQLException {
        for (int from = 0; from < positions.size(); from += AT_ONCE) {
            List<Long> some = positions.subList(from, Math.min(positions.size(), from + AT_ONCE));
            read(
                    sql,
                    String.join(
                            " UNION ALL ", Collections.nCopies(some.size(), "(" + NEXT + dialect.nextOfTopic() + ")")),
                    some.stream()
                            .flatMap(position -> Stream.of(lane, lane, position - 1, 1))
                            .toArray());
        }
    }

    private void read(Sql sql, String query, Object... values) throws SQLException {
        sql.each(
                query,
                row -> byPosition.put(
                        row.getLong(1), new Pass(Sql.instant(row, "passed_at"), State.valueOf(row.getString(3)))),
                values);
    }

    public Optional<Pass> of(long position) {
        return Optional.ofNullable(byPosition.ceilingEntry(position)).map(Map.Entry::getValue);
    }
}
