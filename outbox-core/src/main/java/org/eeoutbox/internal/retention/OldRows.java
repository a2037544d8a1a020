package org.eeoutbox.internal.retention;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.Passes;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.log.Sizes;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.status.Step;
import org.jspecify.annotations.Nullable;

/** Removes what is old, a thousand rows to a transaction. Each method takes one {@link Step}. */
public final class OldRows {
    private static final int STEP_ROWS = 1000;
    /** MariaDB turns a list of a thousand into a join, which may scan. */
    private static final int INBOX_ROWS = 500;

    private static final long STEP_BYTES = 16 << 20;

    /** For the inbox's rows of events that are still in the log, so that they are not looked at again. */
    private static final Instant NEVER = Instant.parse("9999-01-01T00:00:00Z");

    private final Database database;
    private final int stepRows;
    private final int inboxRows;

    private record Row(long position, long place, int size, UUID id, Instant loggedAt, boolean own) {}

    /** Its steps are smaller after failures in a row. */
    public OldRows(Database database, int failures) {
        this.database = database;
        int halvings = 2 * Math.min(failures, 5);
        stepRows = Math.max(1, STEP_ROWS >> halvings);
        inboxRows = Math.max(1, INBOX_ROWS >> halvings);
    }

    /** The first of the log's topics or, given one, the next. A topic that was only received may have no lane left. */
    public Optional<String> topicAfter(@Nullable String topic) {
        Where later = new Where("TRUE").ifGiven("topic > ?", topic);
        return database.transaction(sql -> sql.first(
                "SELECT topic FROM outbox_log WHERE " + later + " ORDER BY topic LIMIT 1",
                row -> row.getString(1),
                later.values()));
    }

    /**
     * Removes a topic's next events up to a position, but none that is unsent or held, or that a resend has yet to reach.
     *
     * @param inboxGrace how long the inbox's rows outlive their events, for repeats that are still with the broker
     * @param dropped the positions whose log rows will go with their partition
     */
    public Step events(String topic, long after, long through, Duration inboxGrace, LongPredicate dropped) {
        return database.transaction(sql -> {
            Log.lockHistory(sql);
            // The cursor is read first: an event that it has passed has its held row by then, or never gets one.
            List<Lane> lanes = Lanes.ofTopic(sql, topic);
            long last = lanes.stream()
                    .filter(lane -> lane.stage() != Lane.Stage.ENDED)
                    .map(Lane::cursor)
                    .reduce(through, Math::min);
            List<Row> next = sql.list(
                    "SELECT g.log_position, COALESCE(g.replaces, g.log_position), g.size_bytes, g.event_id, g.logged_at, g.origin FROM outbox_log"
                            + database.dialect().nextOfTopic(),
                    row -> new Row(
                            row.getLong(1),
                            row.getLong(2),
                            row.getInt(3),
                            Sql.id(row),
                            Sql.instant(row, "logged_at"),
                            row.getString("origin") == null),
                    topic,
                    topic,
                    after,
                    stepRows);
            next.removeIf(row -> row.position() > last);
            List<Row> old = Sizes.within(next, Row::size, STEP_BYTES);
            if (old.isEmpty()) {
                return new Step(0, null);
            }
            Set<Long> held = Set.copyOf(sql.list(
                    "SELECT log_position FROM outbox_held WHERE log_position = ANY (?)",
                    row -> row.getLong(1),
                    Sql.longs(old.stream().map(Row::place).toList())));
            List<Row> gone =
                    old.stream().filter(row -> !held.contains(row.place())).toList();
            if (!gone.isEmpty()) {
                notePurged(sql, topic, gone);
                remove(sql, gone, inboxGrace, dropped);
                List<Long> kept = kept(sql, topic, after, held);
                long lastGone = gone.get(gone.size() - 1).position();
                for (Lane lane : lanes) {
                    new Passes(sql, database.dialect(), lane.id(), kept).removeOthers(sql, lane.id(), after, lastGone);
                }
            }
            return new Step(gone.size(), old.get(old.size() - 1).position());
        });
    }

    /** The positions whose passes stay: an event that one lane holds has its state on the others from those. */
    private List<Long> kept(Sql sql, String topic, long after, Set<Long> held) throws SQLException {
        String first =
                "SELECT g.log_position FROM outbox_log" + database.dialect().nextOfTopic();
        // The pass of an event that an earlier step has kept may be the first of this step.
        boolean earlier = after > 0
                && sql.first(first, row -> row.getLong(1) <= after, topic, topic, 0, 1)
                        .orElse(false);
        return Stream.concat(held.stream(), earlier ? Stream.of(after + 1) : Stream.empty())
                .toList();
    }

    private void notePurged(Sql sql, String topic, List<Row> gone) throws SQLException {
        database.dialect()
                .insertIfAbsent(
                        sql,
                        "INSERT INTO outbox_purged (topic, log_position, logged_at) VALUES (?, 0, CURRENT_TIMESTAMP)",
                        topic);
        Map<Boolean, Row> lastByOwn =
                gone.stream().collect(Collectors.toMap(Row::own, row -> row, (earlier, later) -> later));
        Row own = lastByOwn.get(true);
        if (own != null) {
            sql.update(
                    "UPDATE outbox_purged SET log_position = ?, event_id = ?, logged_at = ? WHERE topic = ? AND log_position < ?",
                    own.position(),
                    own.place() == own.position() ? own.id() : null,
                    own.loggedAt(),
                    topic,
                    own.position());
        }
        // No reader of the feed misses a row that has an origin, but a consumer does.
        Row other = lastByOwn.get(false);
        if (other != null) {
            sql.update(
                    "UPDATE outbox_purged SET others_position = ?, others_logged_at = ? WHERE topic = ? AND others_position < ?",
                    other.position(),
                    other.loggedAt(),
                    topic,
                    other.position());
        }
    }

    private static void remove(Sql sql, List<Row> gone, Duration inboxGrace, LongPredicate dropped)
            throws SQLException {
        List<Long> positions = gone.stream().map(Row::position).toList();
        sql.update(
                "DELETE FROM outbox_log WHERE log_position = ANY (?)",
                Sql.longs(positions.stream()
                        .filter(position -> !dropped.test(position))
                        .toList()));
        sql.update(
                "DELETE FROM outbox_correction WHERE log_position = ANY (?)",
                Sql.longs(gone.stream().map(Row::place).distinct().toList()));
        sql.update("DELETE FROM outbox_attempt WHERE log_position = ANY (?)", Sql.longs(positions));
        sql.update("DELETE FROM outbox_resolved WHERE log_position = ANY (?)", Sql.longs(positions));

        sql.update(
                "UPDATE outbox_inbox SET expires_at = " + Sql.LATER + " WHERE event_id = ANY (?)",
                inboxGrace.toMillis(),
                Sql.texts(gone.stream().map(row -> row.id().toString()).toList()));
    }

    /** Removes the next audit rows from before a time, but for those of events that are still held. */
    public Step audit(long after, Instant before) {
        return database.transaction(sql -> {
            List<Long> old = sql.list(
                    "SELECT id FROM (SELECT id, acted_at FROM outbox_audit WHERE id > ? ORDER BY id LIMIT ?) a WHERE acted_at < ?",
                    row -> row.getLong(1),
                    after,
                    stepRows,
                    before);
            int removed = sql.update("""
                    DELETE FROM outbox_audit WHERE id = ANY (?) AND (event_id IS NULL OR NOT EXISTS (
                        SELECT 1 FROM outbox_held h WHERE h.log_position = outbox_audit.log_position))""", Sql.longs(old));
            return new Step(removed, old.isEmpty() ? null : Collections.max(old));
        });
    }

    public void endedResends(Instant before) {
        String ended = "SELECT lane_id FROM outbox_resend WHERE state <> 'RUNNING' AND started_at < ?";
        for (long lane : database.autoCommit(sql -> sql.list(ended, row -> row.getLong(1), before))) {
            database.transaction(sql -> sql.update("DELETE FROM outbox_lane WHERE id = ?", lane)
                    + sql.update("DELETE FROM outbox_passed WHERE lane_id = ?", lane)
                    + sql.update("DELETE FROM outbox_resend WHERE lane_id = ?", lane));
        }
    }

    /** Removes inbox rows whose events were removed a while ago. */
    public Step expiredInbox() {
        return database.transaction(sql -> {
            List<String> ids = sql.list(
                    "SELECT event_id FROM outbox_inbox WHERE " + Sql.isDue("expires_at")
                            + " ORDER BY expires_at LIMIT ?",
                    row -> row.getString(1),
                    inboxRows);
            sql.update(
                    "DELETE FROM outbox_inbox WHERE event_id = ANY (?) AND expires_at <= CURRENT_TIMESTAMP",
                    Sql.texts(ids));
            return inboxStep(ids);
        });
    }

    /** Removes old inbox rows of events that are not in this log. */
    public Step foreignInbox(Instant before) {
        return database.transaction(sql -> {
            String old = "expires_at IS NULL AND applied_at < ?";
            List<String> ids = sql.list(
                    "SELECT event_id FROM outbox_inbox WHERE " + old + " ORDER BY expires_at, applied_at LIMIT ?",
                    row -> row.getString(1),
                    before,
                    inboxRows);
            Object uuids = Sql.ids(
                    ids.stream().flatMap(id -> EventIds.parse(id).stream()).toList());
            List<String> logged = sql.list(
                    "SELECT event_id FROM outbox_log WHERE event_id = ANY (?)", row -> row.getString(1), uuids);
            sql.update("UPDATE outbox_inbox SET expires_at = ? WHERE event_id = ANY (?)", NEVER, Sql.texts(logged));
            sql.update("DELETE FROM outbox_inbox WHERE event_id = ANY (?) AND " + old, Sql.texts(ids), before);
            return inboxStep(ids);
        });
    }

    /** The inbox has no order to go on in, so each step starts over. */
    private Step inboxStep(List<String> ids) {
        return new Step(ids.size(), ids.size() == inboxRows ? 0L : null);
    }
}
