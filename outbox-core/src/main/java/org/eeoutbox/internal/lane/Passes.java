package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.State;

/** Reads {@code outbox_passed}, which says when a lane's cursor passed the events that never had a held row. */
public final class Passes {
    public record Pass(Instant at, State outcome) {}

    private final NavigableMap<Long, Pass> byPosition = new TreeMap<>();

    /** For a lane's next events from a position on. Not a subquery, which MariaDB would run from the topic's start. */
    public Passes(Sql sql, Dialect dialect, String lane, long position, int events) throws SQLException {
        sql.list(
                        "SELECT g.log_position, g.passed_at, g.outcome FROM outbox_passed" + dialect.nextOfTopic(),
                        row -> Map.entry(
                                row.getLong(1),
                                new Pass(Sql.instant(row, "passed_at"), State.valueOf(row.getString(3)))),
                        lane,
                        lane,
                        position - 1,
                        events)
                .forEach(pass -> byPosition.put(pass.getKey(), pass.getValue()));
    }

    public Optional<Pass> of(long position) {
        return Optional.ofNullable(byPosition.ceilingEntry(position)).map(Map.Entry::getValue);
    }
}
