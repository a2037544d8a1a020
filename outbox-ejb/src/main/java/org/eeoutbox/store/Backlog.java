package org.eeoutbox.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Waiting;

/** Counts unsent events. */
public final class Backlog {
    // One statement, so that an event that is moving between tables is counted once. The condition on the held rows'
    // position has them read in the table's order, which is twice as fast as by key.
    private static final String COUNTS = """
            SELECT topic, state, COUNT(*) AS events, MIN(since) AS oldest
              FROM (SELECT topic, COALESCE(wait_until, created_at) AS since,
                           CASE WHEN wait_until > CURRENT_TIMESTAMP THEN 'SCHEDULED' ELSE 'WAITING' END AS state
                      FROM outbox_pending WHERE %2$s) pending
             GROUP BY topic, state
            UNION ALL
            SELECT l.topic, 'WAITING', COUNT(g.log_position), MIN(g.unsent_since)
              FROM %1$s AND g.replaces IS NULL AND %2$s
             GROUP BY l.topic HAVING COUNT(g.log_position) > 0
            UNION ALL
            SELECT topic, CAST(state AS VARCHAR), COUNT(*), MIN(unsent_since) FROM outbox_held
             WHERE log_position > 0 AND %2$s GROUP BY topic, state""";

    private final Database database;

    Backlog(Database database) {
        this.database = database;
    }

    /** A caller who is limited to tenants sees only the topics in which those have unsent events. */
    public Status status(Tenants tenants) {
        Where visible = new Where("TRUE").within(tenants, "tenant");
        String query = COUNTS.formatted(database.dialect().lanesWithUnsent(), visible);
        Object[] values = visible.values(visible.values(visible.values()));
        return database.transaction(sql -> {
            Instant now = sql.time();
            var counts = new HashMap<String, Counts>();
            sql.list(query, row -> Map.entry(row.getString("topic"), counts(row, now)), values)
                    .forEach(found -> counts.merge(found.getKey(), found.getValue(), Counts::plus));
            var topics = new TreeMap<String, TopicStatus>();
            counts.forEach((topic, count) -> topics.put(topic, new TopicStatus(topic, count, false, null, null)));
            sql.list("SELECT * FROM outbox_lane", row -> topic(row, counts)).stream()
                    .filter(status -> !tenants.isLimited() || counts.containsKey(status.topic()))
                    .forEach(status -> topics.put(status.topic(), status));
            return new Status(now, List.copyOf(topics.values()));
        });
    }

    public Waiting waiting(String topic) {
        return database.transaction(sql -> waiting(sql, database.dialect(), topic, Long.MAX_VALUE));
    }

    static Waiting waiting(Sql sql, Dialect dialect, String topic, long through) throws SQLException {
        String query = """
                SELECT COUNT(g.log_position), MAX(g.log_position)
                  FROM %s AND g.replaces IS NULL AND g.log_position <= ?
                 WHERE l.topic = ?""".formatted(dialect.lanesWithUnsent());
        return sql.first(query, row -> new Waiting(row.getLong(1), row.getLong(2)), through, topic)
                .orElseThrow();
    }

    private static Counts counts(ResultSet row, Instant now) throws SQLException {
        long events = row.getLong("events");
        long age = Sql.secondsSince(row, "oldest", now);
        return switch (State.valueOf(row.getString("state"))) {
            case SCHEDULED -> new Counts(events, 0, 0, 0, 0, 0, 0);
            case WAITING -> new Counts(0, events, 0, 0, 0, age, age);
            case RETRYING -> new Counts(0, 0, events, 0, 0, 0, age);
            case HELD -> new Counts(0, 0, 0, events, 0, 0, age);
            case PARKED -> new Counts(0, 0, 0, 0, events, 0, age);
            case SENT, LOGGED, DISCARDED, ERASED -> Counts.NONE;
        };
    }

    private static TopicStatus topic(ResultSet lane, Map<String, Counts> counts) throws SQLException {
        String topic = lane.getString("topic");
        String reason = lane.getString("stall_reason");
        TopicStatus.Stall stall = reason == null
                ? null
                : new TopicStatus.Stall(
                        reason, Sql.instant(lane, "stalled_since"), Sql.instantOrNull(lane, "retry_at"));
        return new TopicStatus(
                topic,
                counts.getOrDefault(topic, Counts.NONE),
                lane.getBoolean("paused"),
                lane.getString("node"),
                stall);
    }
}
