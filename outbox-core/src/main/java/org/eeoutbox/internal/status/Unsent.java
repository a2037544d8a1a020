package org.eeoutbox.internal.status;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** The counts of unsent events, and since when each part has been due. */
final class Unsent {
    // One statement, so that an event that is moving between tables is counted once. Grouped by the id alone, MariaDB
    // might read the whole log.
    private static final String COUNTS = """
            SELECT topic, 0 AS lane_id, 'WAITING' AS state, COUNT(*) AS events, MIN(created_at) AS oldest, MIN(created_at) AS due
            FROM (SELECT topic, tenant, created_at FROM %3$s) prompt WHERE %2$s GROUP BY topic
            UNION ALL
            SELECT topic, 0, 'WAITING', COUNT(*), MIN(wait_until), MIN(wait_until)
            FROM outbox_pending WHERE %4$s AND %2$s GROUP BY topic
            UNION ALL
            SELECT topic, 0, 'SCHEDULED', COUNT(*), MIN(wait_until), MIN(wait_until)
            FROM (SELECT topic, tenant, wait_until FROM %5$s) soonest WHERE %2$s GROUP BY topic
            UNION ALL
            SELECT NULL, l.id, 'WAITING', COUNT(g.log_position), MIN(g.unsent_since), MIN(g.logged_at)
            FROM %1$s AND %6$s AND %2$s WHERE %8$s
            GROUP BY l.id, l.cursor_position HAVING COUNT(g.log_position) > 0
            UNION ALL
            SELECT NULL, lane_id, CAST(state AS VARCHAR), COUNT(*), MIN(unsent_since), MIN(due_at) FROM outbox_held
            WHERE %7$s AND %2$s GROUP BY lane_id, state""";

    /** How many scheduled events a request counts itself. */
    private static final int MAX_SCHEDULED = 10_000;

    private static final String SCHEDULED =
            "outbox_pending WHERE wait_until > CURRENT_TIMESTAMP ORDER BY wait_until, seq LIMIT ";

    private final Map<String, Counts> unlogged = new HashMap<>();
    private final Map<Long, Counts> byLane = new HashMap<>();
    private final Map<Long, Instant> dueByLane = new HashMap<>();
    private final Map<Long, Instant> missedSince = new HashMap<>();
    private final boolean scheduledExact;
    private Instant dueToMove = Instant.MAX;

    Unsent(Sql sql, Dialect dialect, Tenants tenants, ScheduledTally tally, Instant now) throws SQLException {
        Where visible = new Where("TRUE").within(tenants, "tenant");
        sql.each(
                COUNTS.formatted(
                        dialect.lanesWithUnsent(),
                        visible,
                        dialect.promptRows(),
                        Sql.isDue("wait_until"),
                        SCHEDULED + MAX_SCHEDULED,
                        Lanes.WAITING,
                        dialect.everyHeldRow(),
                        Lanes.LISTED),
                row -> add(row, now),
                Collections.nCopies(5, visible.values()).stream()
                        .flatMap(Stream::of)
                        .toArray());
        scheduledExact = sql.first("SELECT seq FROM " + SCHEDULED + "1 OFFSET " + MAX_SCHEDULED, row -> true)
                .isEmpty();
        tally.correct(unlogged, tenants, scheduledExact);
    }

    private void add(ResultSet row, Instant now) throws SQLException {
        State state = State.valueOf(row.getString("state"));
        Counts counts = counts(state, row.getLong("events"), Sql.secondsSince(row, "oldest", now));
        Instant due = Sql.instantOrNull(row, "due");
        String topic = row.getString("topic");
        long lane = row.getLong("lane_id");
        if (topic != null) {
            unlogged.merge(topic, counts, Counts::plus);
            dueToMove = earlier(dueToMove, requireNonNull(due));
        } else if (state == State.MISSED) {
            missedSince.put(lane, Sql.instant(row, "oldest"));
        } else {
            byLane.merge(lane, counts, Counts::plus);
            Optional.ofNullable(due).ifPresent(time -> dueByLane.merge(lane, time, Unsent::earlier));
        }
    }

    private static Counts counts(State state, long events, long age) {
        return switch (state) {
            case SCHEDULED -> new Counts(events, 0, 0, 0, 0, 0, 0);
            case WAITING -> new Counts(0, events, 0, 0, 0, age, age);
            case RETRYING -> new Counts(0, 0, events, 0, 0, 0, age);
            case HELD -> new Counts(0, 0, 0, events, 0, 0, age);
            case PARKED -> new Counts(0, 0, 0, 0, events, 0, age);
            case MISSED, SENT, APPLIED, LOGGED, DISCARDED, ERASED -> Counts.NONE;
        };
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    /** By topic, the events that are pending or scheduled. */
    Map<String, Counts> unlogged() {
        return unlogged;
    }

    Counts on(Lane lane) {
        return byLane.getOrDefault(lane.id(), Counts.NONE);
    }

    @Nullable
    Instant dueSince(Lane lane) {
        return dueByLane.get(lane.id());
    }

    /** For each lane that has missed events, when the oldest was published. */
    Map<Long, Instant> missedSince() {
        return missedSince;
    }

    Instant dueToMove() {
        return dueToMove;
    }

    boolean isScheduledExact() {
        return scheduledExact;
    }
}
