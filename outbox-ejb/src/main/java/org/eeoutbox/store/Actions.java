package org.eeoutbox.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.eeoutbox.Payload;
import org.eeoutbox.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/** An operator's changes. Each commits together with its audit row; those on an event return false unless it is parked. */
public final class Actions {
    // Should an SQL producer have used an id twice, the earlier event comes first.
    private static final String LOCK_PARKED = """
            SELECT log_position, content_position, topic FROM outbox_held WHERE event_id = ? AND state = 'PARKED'
             ORDER BY log_position LIMIT 1 FOR UPDATE""";

    private static final String APPEND = """
            INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, tenant, source,
                    payload_version, traceparent, content_type, headers, payload, payload_bytes, size_bytes,
                    created_at, unsent_since, logged_at, replaces)
            SELECT ?, event_id, topic, event_type, event_key, tenant, source, payload_version, traceparent, ?, ?, ?, ?,
                   ?, created_at, unsent_since, CURRENT_TIMESTAMP, log_position
              FROM outbox_log WHERE log_position = ?""";

    private static final String AUDIT = """
            INSERT INTO outbox_audit (acted_at, operator, action, topic, log_position, event_id, reason)
            VALUES (CURRENT_TIMESTAMP, ?, ?, ?, ?, ?, ?)""";

    private final Database database;

    /** Who acts, and why. */
    public record By(String operator, @Nullable String reason) {}

    private record Parked(long position, long content, String topic) {}

    private interface Change {
        void apply(Sql sql, Parked parked) throws SQLException;
    }

    Actions(Database database) {
        this.database = database;
    }

    public boolean replay(UUID id, By by) {
        return onParked(id, "replay", by, Actions::grantBudget);
    }

    /** The lane's owner removes the row and frees the key, as it does after a send. */
    public boolean discard(UUID id, By by) {
        return onParked(
                id,
                "discard",
                by,
                (sql, parked) -> sql.update(
                        "UPDATE outbox_held SET state = 'DISCARDED', due_at = CURRENT_TIMESTAMP WHERE log_position = ?",
                        parked.position()));
    }

    /** Appends the corrected payload and headers to the log, and has them sent in the parked event's place. */
    public boolean replace(UUID id, UnaryOperator<RawEvent> correction, By by) {
        return onParked(id, "replace", by, (sql, parked) -> {
            RawEvent corrected = correction.apply(
                    sql.first("SELECT * FROM outbox_log WHERE log_position = ?", Batches::event, parked.content())
                            .orElseThrow());
            Payload payload = requireNonNull(corrected.payload());
            int size = payload.bytes().length
                    + requireNonNullElse(corrected.headers(), "").getBytes(UTF_8).length;
            long position = Head.lock(sql) + 1;
            sql.update(
                    APPEND,
                    position,
                    payload.contentType(),
                    corrected.headers(),
                    payload.isText() ? payload.text() : null,
                    payload.isText() ? null : payload.bytes(),
                    size,
                    parked.position());
            Head.advance(sql, position);
            sql.update(
                    "UPDATE outbox_held SET content_position = ?, size_bytes = ? WHERE log_position = ?",
                    position,
                    size,
                    parked.position());
            grantBudget(sql, parked);
        });
    }

    /** A topic can be paused before its first event. Resuming also ends a stalled topic's wait. */
    public void setPaused(String topic, boolean paused, By by) {
        database.transaction(sql -> {
            Head.ensureLane(sql, topic);
            sql.update("UPDATE outbox_lane SET paused = ?, retry_at = NULL WHERE topic = ?", paused, topic);
            return sql.update(AUDIT, by.operator(), paused ? "pause" : "resume", topic, null, null, by.reason());
        });
    }

    private boolean onParked(UUID id, String action, By by, Change change) {
        return database.transaction(sql -> {
            Optional<Parked> found =
                    sql.first(LOCK_PARKED, row -> new Parked(row.getLong(1), row.getLong(2), row.getString(3)), id);
            if (found.isPresent()) {
                Parked parked = found.get();
                change.apply(sql, parked);
                sql.update(AUDIT, by.operator(), action, parked.topic(), parked.position(), id, by.reason());
            }
            return found.isPresent();
        });
    }

    private static void grantBudget(Sql sql, Parked parked) throws SQLException {
        sql.update(
                "UPDATE outbox_held SET state = 'WAITING', attempts = 0, due_at = CURRENT_TIMESTAMP WHERE log_position = ?",
                parked.position());
    }
}
