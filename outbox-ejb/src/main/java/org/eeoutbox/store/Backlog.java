package org.eeoutbox.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;

/** Counts unsent events. */
public final class Backlog {
    // One statement, so that an event that is moving between tables is counted once.
    private static final String COUNTS = """
            SELECT topic, state, events, oldest, CURRENT_TIMESTAMP AS seen_at FROM (
                SELECT topic, state, COUNT(*) AS events, MIN(since) AS oldest
                  FROM (SELECT topic, COALESCE(wait_until, created_at) AS since,
                               CASE WHEN wait_until > CURRENT_TIMESTAMP THEN 'SCHEDULED' ELSE 'WAITING' END AS state
                          FROM outbox_pending) pending
                 GROUP BY topic, state
                UNION ALL
                SELECT l.topic, 'WAITING', (SELECT COUNT(*) FROM outbox_log g WHERE %1$s AND g.replaces IS NULL),
                       (SELECT MIN(g.unsent_since) FROM outbox_log g WHERE %1$s AND g.replaces IS NULL)
                  FROM outbox_lane l
                UNION ALL
                SELECT topic, CAST(state AS VARCHAR), COUNT(*), MIN(unsent_since) FROM outbox_held GROUP BY topic, state
            ) counted WHERE events > 0""";

    private final Database database;

    Backlog(Database database) {
        this.database = database;
    }

    public Status status() {
        String query = COUNTS.formatted(database.dialect().logAfter("l.topic", "l.cursor_position"));
        return database.transaction(sql -> {
            var counts = new HashMap<String, Counts>();
            sql.list(query, row -> Map.entry(row.getString("topic"), counts(row)))
                    .forEach(found -> counts.merge(found.getKey(), found.getValue(), Counts::plus));
            var topics = new TreeMap<String, TopicStatus>();
            counts.forEach((topic, count) -> topics.put(topic, new TopicStatus(topic, count, false, null, null)));
            sql.list("SELECT * FROM outbox_lane", row -> topic(row, counts))
                    .forEach(status -> topics.put(status.topic(), status));
            return new Status(List.copyOf(topics.values()));
        });
    }

    private static Counts counts(ResultSet row) throws SQLException {
        long events = row.getLong("events");
        long age = Math.max(
                0,
                Duration.between(Sql.instant(row, "oldest"), Sql.instant(row, "seen_at"))
                        .toSeconds());
        return switch (row.getString("state")) {
            case "SCHEDULED" -> new Counts(events, 0, 0, 0, 0, 0);
            case "WAITING" -> new Counts(0, events, 0, 0, 0, age);
            case "RETRYING" -> new Counts(0, 0, events, 0, 0, age);
            case "HELD" -> new Counts(0, 0, 0, events, 0, age);
            case "PARKED" -> new Counts(0, 0, 0, 0, events, age);
            default -> Counts.NONE;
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
