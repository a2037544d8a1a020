package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.State;

/**
 * Writes {@code outbox_held}, which has the events that a cursor has passed without delivering them.
 *
 * <p>Only a lane's turn adds and removes its rows, and an operator only changes a parked or missed row, which a turn leaves
 * alone. So the two never race, and each key's first row is always parked or has a due time. Whatever changes other rows
 * takes the lane's lock for that.
 */
public final class HeldRows {
    /**
     * For rows that are found by their positions. The cast keeps PostgreSQL from walking all of the lane's rows, and still
     * lets InnoDB use the whole key, and so lock no other lane's row.
     */
    private static final String OF_LANE = "lane_id = CAST(? AS DECIMAL(19))";

    /** A {@code WHERE} clause for a lane's rows at some positions. */
    public static final String THESE = " WHERE log_position = ANY (?) AND " + OF_LANE;

    private static final String HOLD = """
            INSERT INTO outbox_held (log_position, content_position, event_id, event_type, event_key, tenant, size_bytes,
                                     unsent_since, state, lane_id)
            SELECT log_position, log_position, event_id, event_type, %s, tenant, size_bytes, unsent_since, '%s', ?
              FROM outbox_log WHERE log_position = ANY (?)""";
    private static final String CORRECT =
            "UPDATE outbox_held SET content_position = ?, size_bytes = ? WHERE log_position = ? AND " + OF_LANE;
    private static final String FAIL = """
            UPDATE outbox_held SET state = ?, attempts = ?, error = ?, cause = ?, failed_at = CURRENT_TIMESTAMP,
                   due_at = %s
             WHERE log_position = ? AND %s""".formatted(Sql.LATER, OF_LANE);
    private static final String RESOLVE = """
            INSERT INTO outbox_resolved (log_position, lane_id, resolved_at, outcome)
            SELECT log_position, lane_id, CURRENT_TIMESTAMP, CASE WHEN state = 'DISCARDED' THEN 'DISCARDED' ELSE ? END
              FROM outbox_held""";
    private static final String ATTEMPT = """
            INSERT INTO outbox_attempt (log_position, lane_id, attempted_at, node, error, stack_trace)
            VALUES (?, ?, CURRENT_TIMESTAMP, ?, ?, ?)""";
    private static final String ERASE = """
            UPDATE outbox_held SET event_key = NULL, error = NULL, cause = NULL, size_bytes = 0, state = 'DISCARDED',
                   due_at = CURRENT_TIMESTAMP""";
    private static final long RUNNING_MILLIS = 500;

    private final String freeNext;

    public HeldRows(Dialect dialect) {
        freeNext = dialect.updateHeld(
                "state = 'WAITING', due_at = CURRENT_TIMESTAMP",
                "state = 'HELD' AND " + OF_LANE,
                laterOfKey(dialect) + " LIMIT 1");
    }

    /** The end of a query for a key's rows after a position. Its parameters: lane, key, key, position. */
    static String laterOfKey(Dialect dialect) {
        return dialect.heldOfLane(
                "outbox_held_key", dialect.logAfter("event_key", "?", "?"), "g.event_key, g.log_position");
    }

    /** Records a turn's outcomes, under the lane's lock. */
    void record(Sql sql, Lane lane, String node, boolean fromHeld, List<Outcome> outcomes) throws SQLException {
        List<Entry> unsent = entries(outcomes, outcome -> !(outcome instanceof Outcome.Done));
        if (!fromHeld) {
            hold(sql, lane, unsent.stream().filter(Entry::isWanted).toList(), "event_key", State.HELD);
            // Without its key, a missed event holds up no other.
            hold(sql, lane, entries(outcomes, Outcome.Missed.class::isInstance), "NULL", State.MISSED);
        }
        recordFailures(sql, lane, node, outcomes);
        List<Entry> running = entries(outcomes, Outcome.Running.class::isInstance);
        if (!running.isEmpty()) {
            sql.update(
                    "UPDATE outbox_held SET state = 'WAITING', due_at = " + Sql.LATER + THESE,
                    RUNNING_MILLIS,
                    positions(running),
                    lane.id());
        }
        if (fromHeld) {
            List<Entry> done = entries(outcomes, Outcome.Done.class::isInstance);
            resolve(sql, lane.delivered(), THESE, positions(done), lane.id());
            var lastOfKey = new LinkedHashMap<String, Long>();
            done.forEach(entry ->
                    Optional.ofNullable(entry.event().key()).ifPresent(key -> lastOfKey.put(key, entry.position())));
            free(sql, lane, lastOfKey);
        }
        if (!unsent.isEmpty()
                && sql.number("SELECT revision FROM outbox_lane WHERE id = ?", lane.id()) != lane.revision()) {
            // An erasure has come since the batch was read: of these events, or of what they were to wait for.
            erase(
                    sql,
                    lane,
                    sql.list(
                            "SELECT log_position FROM outbox_log WHERE log_position = ANY (?) AND erased_at IS NOT NULL",
                            row -> row.getLong(1),
                            positions(unsent)),
                    unsent.stream()
                            .flatMap(entry -> Stream.ofNullable(entry.orderKey()))
                            .collect(Collectors.toSet()));
        }
    }

    private static void hold(Sql sql, Lane lane, List<Entry> entries, String key, State state) throws SQLException {
        if (!entries.isEmpty()) {
            sql.update(HOLD.formatted(key, state), lane.id(), positions(entries));
            sql.batch(
                    CORRECT,
                    entries.stream()
                            .filter(entry -> entry.contentPosition() != entry.position())
                            .toList(),
                    entry -> List.of(entry.contentPosition(), entry.size(), entry.position(), lane.id()));
        }
    }

    /** Has a correction, which is in the log already, take a locked row's place. */
    public static void correct(Sql sql, long lane, long position, long content, int size) throws SQLException {
        sql.update(CORRECT, content, size, position, lane);
        Corrections.put(sql, lane, position, content);
    }

    /** Takes erased events out of their keys' order, and frees what waited for them and for the other keys. */
    public void erase(Sql sql, Lane lane, List<Long> erased, Set<String> otherKeys) throws SQLException {
        var keys = new TreeSet<>(otherKeys);
        sql.each(
                "SELECT event_key FROM outbox_held" + THESE + " ORDER BY log_position FOR UPDATE",
                row -> Optional.ofNullable(row.getString(1)).ifPresent(keys::add),
                Sql.longs(erased),
                lane.id());
        sql.update(ERASE + THESE, Sql.longs(erased), lane.id());
        sql.update("DELETE FROM outbox_attempt" + THESE, Sql.longs(erased), lane.id());
        freeFirst(sql, lane, keys);
    }

    /** Makes each key's first row due, if that is held. */
    public void freeFirst(Sql sql, Lane lane, Set<String> keys) throws SQLException {
        free(sql, lane, keys.stream().collect(Collectors.toMap(key -> key, key -> 0L)));
    }

    private void free(Sql sql, Lane lane, Map<String, Long> afterByKey) throws SQLException {
        sql.batch(
                freeNext,
                afterByKey.entrySet(),
                after -> List.of(lane.id(), after.getKey(), after.getKey(), after.getValue(), lane.id()));
    }

    /** Removes the rows that a {@code WHERE} clause finds, notes how they ended, and returns their number. */
    public static int resolve(Sql sql, State outcome, String where, Object... values) throws SQLException {
        sql.update(
                RESOLVE + where,
                Stream.concat(Stream.of(outcome.name()), Stream.of(values)).toArray());
        return sql.update("DELETE FROM outbox_held" + where, values);
    }

    private static void recordFailures(Sql sql, Lane lane, String node, List<Outcome> outcomes) throws SQLException {
        var failures = new ArrayList<Outcome.Failed>();
        outcomes.stream().filter(Outcome.Failed.class::isInstance).forEach(one -> failures.add((Outcome.Failed) one));
        sql.batch(FAIL, failures, failed -> {
            Duration retryIn = failed.retryIn();
            return Arrays.asList(
                    retryIn == null ? "PARKED" : "RETRYING",
                    failed.entry().attempts() + 1,
                    failed.failure().summary(),
                    failed.failure().cause(),
                    retryIn == null ? null : retryIn.toMillis(),
                    failed.entry().position(),
                    lane.id());
        });
        sql.batch(
                ATTEMPT,
                failures,
                failed -> List.of(
                        failed.entry().position(),
                        lane.id(),
                        node,
                        failed.failure().summary(),
                        failed.failure().stackTrace()));
    }

    private static List<Entry> entries(List<Outcome> outcomes, Predicate<Outcome> wanted) {
        return outcomes.stream().filter(wanted).map(Outcome::entry).toList();
    }

    private static Object positions(List<Entry> entries) {
        return Sql.longs(entries.stream().map(Entry::position).toList());
    }
}
