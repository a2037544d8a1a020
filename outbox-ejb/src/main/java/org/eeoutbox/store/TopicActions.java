package org.eeoutbox.store;

import java.util.Optional;
import org.eeoutbox.status.Waiting;

/** An operator's changes to a lane. Each commits together with its audit row. */
public final class TopicActions {
    private static final String AUDIT = """
            INSERT INTO outbox_audit (acted_at, operator, action, reason, topic, log_position, events)
            VALUES (CURRENT_TIMESTAMP, ?, ?, ?, ?, ?, ?)""";
    private static final String LOCK_STOPPED = """
            SELECT COALESCE(lease_until >= CURRENT_TIMESTAMP, FALSE) FROM outbox_lane
             WHERE topic = ? AND (paused OR stalls > 0) FOR UPDATE""";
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

    TopicActions(Database database) {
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
            return sql.update(AUDIT, actor.operator(), paused ? "pause" : "resume", actor.reason(), topic, null, null);
        });
    }

    /** Ends a stalled topic's wait. Returns false unless it is stalled. */
    public boolean retry(String topic, Actor actor) {
        return database.transaction(
                sql -> sql.update("UPDATE outbox_lane SET retry_at = NULL WHERE topic = ? AND stalls > 0", topic) > 0
                        && sql.update(AUDIT, actor.operator(), "retry", actor.reason(), topic, null, null) > 0);
    }

    /** Moves the cursor past the events up to a position. */
    public Discard discard(String topic, long through, Actor actor) {
        return database.transaction(sql -> {
            Optional<Boolean> leased = sql.first(LOCK_STOPPED, row -> row.getBoolean(1), topic);
            if (leased.orElse(true)) {
                return leased.isEmpty() ? new Discard.Flowing() : new Discard.Busy();
            }
            Waiting waiting = Backlog.waiting(sql, database.dialect(), topic, through);
            if (waiting.events() > 0) {
                sql.update(SKIP, waiting.through(), topic);
                sql.update(
                        "INSERT INTO outbox_passed (topic, log_position, passed_at, outcome) VALUES (?, ?, CURRENT_TIMESTAMP, 'DISCARDED')",
                        topic,
                        waiting.through());
                sql.update(
                        AUDIT, actor.operator(), "discard", actor.reason(), topic, waiting.through(), waiting.events());
            }
            return new Discard.Done(waiting.events());
        });
    }
}
