package org.eeoutbox.internal.relay;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;

/**
 * Writes a turn's outcomes to {@code outbox_held}.
 *
 * <p>Only a lane's owner adds and removes its rows, and an operator only changes a parked row, which the owner leaves
 * alone. So the two never race, and each key's first row is always parked or has a due time. An erasure changes any row, and takes the lane's lock for that.
 */
public final class HeldRows {
    private static final String HOLD = """
            INSERT INTO outbox_held (log_position, content_position, event_id, topic, event_type, event_key, tenant,
                                     size_bytes, unsent_since, state, target)
            SELECT log_position, log_position, event_id, CAST(? AS VARCHAR), event_type, event_key, tenant,
                   size_bytes, unsent_since, 'HELD', CAST(? AS VARCHAR)
              FROM outbox_log WHERE log_position = ANY (?)""";

    private static final String FAIL = """
            UPDATE outbox_held SET state = ?, attempts = ?, error = ?, cause = ?, failed_at = CURRENT_TIMESTAMP,
                   due_at = %s
             WHERE log_position = ? AND target = ?""".formatted(Sql.LATER);

    private static final long RUNNING_MILLIS = 500;

    /** Not the lane's name in {@code topic}, for which a planner might walk all of the lane's rows. */
    private static final String THESE = " WHERE log_position = ANY (?) AND target = ?";

    private static final String RESOLVE = """
            INSERT INTO outbox_resolved (log_position, target, resolved_at, outcome)
            SELECT log_position, target, CURRENT_TIMESTAMP, CASE WHEN state = 'DISCARDED' THEN 'DISCARDED' ELSE ? END
              FROM outbox_held""";

    private static final String ATTEMPT = """
            INSERT INTO outbox_attempt (log_position, target, attempted_at, node, error, stack_trace)
            VALUES (?, ?, CURRENT_TIMESTAMP, ?, ?, ?)""";

    private static final String ERASE = """
            UPDATE outbox_held SET event_key = NULL, error = NULL, cause = NULL, size_bytes = 0, state = 'DISCARDED',
                   due_at = CURRENT_TIMESTAMP""";

    private final String freeNext;

    public HeldRows(Dialect dialect) {
        freeNext = dialect.updateHeld(
                "state = 'WAITING', due_at = CURRENT_TIMESTAMP",
                "state = 'HELD' AND target = ?",
                laterOfKey(dialect) + " LIMIT 1");
    }

    /** The end of a query for a key's rows after a position. Its parameters: lane, key, key, position. */
    static String laterOfKey(Dialect dialect) {
        return dialect.heldOfTopic(
                "outbox_held_key", dialect.logAfter("event_key", "?", "?"), "g.event_key, g.log_position");
    }

    void record(Sql sql, Claim claim, boolean fromHeld, Settlement turn) throws SQLException {
        LaneName lane = claim.lane().name();
        var done = new ArrayList<Entry>();
        var unsent = new ArrayList<Entry>();
        var running = new ArrayList<Entry>();
        var failed = new ArrayList<Outcome.Failed>();
        for (Outcome outcome : turn.outcomes()) {
            (outcome instanceof Outcome.Done ? done : unsent).add(outcome.entry());
            if (outcome instanceof Outcome.Failed failure) {
                failed.add(failure);
            } else if (outcome instanceof Outcome.Running) {
                running.add(outcome.entry());
            }
        }
        if (!fromHeld && !unsent.isEmpty()) {
            sql.update(HOLD, lane.key(), lane.target(), positions(unsent));
        }
        recordFailures(sql, claim.node(), lane.target(), failed);
        if (!running.isEmpty()) {
            sql.update(
                    "UPDATE outbox_held SET state = 'WAITING', due_at = " + Sql.LATER + THESE,
                    RUNNING_MILLIS,
                    positions(running),
                    lane.target());
        }
        if (fromHeld) {
            resolve(sql, claim.lane(), done);
        }
        if (!unsent.isEmpty()
                && sql.number("SELECT erasures FROM outbox_lane WHERE topic = ?", lane.key())
                        != claim.lane().erasures()) {
            // An erasure has come since the batch was read: of these events, or of what they were to wait for.
            erase(
                    sql,
                    lane,
                    sql.list(
                            "SELECT log_position FROM outbox_log WHERE log_position = ANY (?) AND erased_at IS NOT NULL",
                            row -> row.getLong(1),
                            positions(unsent)),
                    unsent.stream()
                            .flatMap(entry -> Stream.ofNullable(entry.event().key()))
                            .collect(Collectors.toSet()));
        }
    }

    /** Takes erased events out of their keys' order, and frees what waited for them and for the other keys. */
    public void erase(Sql sql, LaneName lane, List<Long> erased, Set<String> otherKeys) throws SQLException {
        var keys = new TreeSet<>(otherKeys);
        sql.list(
                        "SELECT event_key FROM outbox_held" + THESE + " ORDER BY log_position FOR UPDATE",
                        row -> Optional.ofNullable(row.getString(1)),
                        Sql.longs(erased),
                        lane.target())
                .forEach(key -> key.ifPresent(keys::add));
        sql.update(ERASE + THESE, Sql.longs(erased), lane.target());
        sql.update("DELETE FROM outbox_attempt" + THESE, Sql.longs(erased), lane.target());
        sql.batch(freeNext, keys, key -> List.of(lane.key(), key, key, 0L, lane.target()));
    }

    private static void recordFailures(Sql sql, String node, String target, List<Outcome.Failed> failures)
            throws SQLException {
        sql.batch(FAIL, failures, failed -> {
            Duration retryIn = failed.retryIn();
            return Arrays.asList(
                    retryIn == null ? "PARKED" : "RETRYING",
                    failed.entry().attempts() + 1,
                    failed.failure().summary(),
                    failed.failure().cause(),
                    retryIn == null ? null : retryIn.toMillis(),
                    failed.entry().position(),
                    target);
        });
        sql.batch(
                ATTEMPT,
                failures,
                failed -> List.of(
                        failed.entry().position(),
                        target,
                        node,
                        failed.failure().summary(),
                        failed.failure().stackTrace()));
    }

    private void resolve(Sql sql, TopicLane lane, List<Entry> done) throws SQLException {
        String target = lane.name().target();
        sql.update(
                RESOLVE + THESE, lane.route().kind() == Route.Kind.NONE ? "LOGGED" : "SENT", positions(done), target);
        sql.update("DELETE FROM outbox_held" + THESE, positions(done), target);
        var lastOfKey = new LinkedHashMap<String, Long>();
        for (Entry entry : done) {
            if (entry.event().key() != null) {
                lastOfKey.put(entry.event().key(), entry.position());
            }
        }
        sql.batch(
                freeNext,
                lastOfKey.entrySet(),
                last -> List.of(lane.key(), last.getKey(), last.getKey(), last.getValue(), target));
    }

    private static Object positions(List<Entry> entries) {
        return Sql.longs(entries.stream().map(Entry::position).toList());
    }
}
