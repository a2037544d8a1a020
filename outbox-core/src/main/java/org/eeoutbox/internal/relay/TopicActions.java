package org.eeoutbox.internal.relay;

import java.sql.SQLException;
import java.util.Optional;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.transport.BrokersInUse;
import org.eeoutbox.status.Waiting;

/** An operator's changes to a lane. Each commits together with its audit row. */
public final class TopicActions {
    private static final String LOCK_STOPPED = """
            SELECT NOT %s FROM outbox_lane
             WHERE topic = ? AND (paused OR stalls > 0) FOR UPDATE""".formatted(TopicLanes.LEASE.isFree());
    private static final String SKIP = """
            UPDATE outbox_lane SET cursor_position = ?, token = NULL, stalls = 0, stalled_since = NULL,
                   stall_reason = NULL, retry_at = NULL
             WHERE topic = ?""";

    private final Database database;

    public sealed interface Discard {
        record Done(long events) implements Discard {}

        /** It is neither stalled nor paused. */
        record Flowing() implements Discard {}

        /** A node has the lane. Taking it away would lose the record of what that node is sending. */
        record Busy() implements Discard {}
    }

    public TopicActions(Database database) {
        this.database = database;
    }

    /** A topic can be paused before its first event. Resuming also ends a stalled topic's wait, and completes a move of broker. */
    public void setPaused(String topic, boolean paused, Actor actor) {
        database.transaction(sql -> {
            Head.ensureLane(sql, topic);
            sql.update(
                    "UPDATE outbox_lane SET paused = ?, retry_at = NULL, turned_at = CURRENT_TIMESTAMP WHERE topic = ?",
                    paused,
                    topic);
            if (!paused) {
                sql.update(BrokersInUse.REOPEN);
            }
            AuditTrail.add(sql, actor, paused ? "pause" : "resume", Subject.topic(topic));
            return paused;
        });
    }

    /** Ends a stalled topic's wait. Returns false unless it is stalled. */
    public boolean retry(String topic, Actor actor) {
        return database.transaction(sql -> {
            boolean stalled =
                    sql.update("UPDATE outbox_lane SET retry_at = NULL WHERE topic = ? AND stalls > 0", topic) > 0;
            if (stalled) {
                AuditTrail.add(sql, actor, "retry", Subject.topic(topic));
            }
            return stalled;
        });
    }

    /** Moves the cursor past the events up to a position. */
    public Discard discard(String topic, long through, Actor actor) {
        return database.transaction(sql -> {
            Optional<Boolean> leased = sql.first(LOCK_STOPPED, row -> row.getBoolean(1), topic);
            if (leased.orElse(true)) {
                return leased.isEmpty() ? new Discard.Flowing() : new Discard.Busy();
            }
            Waiting waiting = waiting(sql, database.dialect(), topic, through);
            if (waiting.events() > 0) {
                sql.update(SKIP, waiting.through(), topic);
                sql.update(
                        "INSERT INTO outbox_passed (topic, log_position, passed_at, outcome) VALUES (?, ?, CURRENT_TIMESTAMP, 'DISCARDED')",
                        topic,
                        waiting.through());
                AuditTrail.add(
                        sql, actor, "discard", Subject.eventsThrough(topic, waiting.through(), waiting.events()));
            }
            return new Discard.Done(waiting.events());
        });
    }

    /** What {@link #discard} would give up now. */
    public Waiting waiting(String topic) {
        return database.transaction(sql -> waiting(sql, database.dialect(), topic, Long.MAX_VALUE));
    }

    private static Waiting waiting(Sql sql, Dialect dialect, String topic, long through) throws SQLException {
        String query = """
                SELECT COUNT(g.log_position), MAX(g.log_position)
                  FROM %s AND g.replaces IS NULL AND g.log_position <= ?
                 WHERE l.topic = ?""".formatted(dialect.lanesWithUnsent());
        return sql.first(query, row -> new Waiting(row.getLong(1), row.getLong(2)), through, topic)
                .orElseThrow();
    }
}
