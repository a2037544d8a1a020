package org.eeoutbox.internal.log;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.schema.Schema;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Tenants;

/**
 * Keeps a position from meaning two things after the database has gone back in time.
 *
 * <p>A restore that can be seen has the log skip every position that it may have given out before. One that cannot, as
 * from a snapshot of the disk, still shows to a token whose cursor is past all that it was given.
 */
public final class Restores {
    /** Above any rate at which one log takes events. */
    private static final long MAX_EVENTS_A_MILLISECOND = 100;

    private static final Actor NODE = new Actor("(outbox)", Tenants.ALL, null);
    private static final String KEPT = """
            SELECT GREATEST(COALESCE((SELECT MAX(log_position) FROM outbox_log), 0),
                            COALESCE((SELECT MAX(GREATEST(log_position, others_position)) FROM outbox_purged), 0),
                            COALESCE((SELECT MAX(cursor_position) FROM outbox_lane), 0))""";
    private static final String ADD =
            "INSERT INTO outbox_restore (resumes_after, last_kept, storage, noticed_at) VALUES (?, ?, ?, CURRENT_TIMESTAMP)";

    private final Database database;

    /** The positions after the one and up to the other belong to no event. */
    public record Gap(long lastKept, long resumesAfter) {}

    private record Latest(long resumesAfter, String storage, Instant at) {}

    public Restores(Database database) {
        this.database = database;
    }

    /**
     * To be called before the first move after a start or an outage.
     *
     * @param seen the highest head that this node has seen
     */
    public Optional<Gap> check(long seen) {
        String storage = database.autoCommit(sql -> {
            Schema.refill(sql, database.dialect());
            return database.dialect().storage(sql);
        });
        return database.transaction(sql -> {
            long head = Head.lock(sql);
            long kept = Math.max(head, sql.number(KEPT));
            Optional<Latest> latest = sql.first(
                    "SELECT * FROM outbox_restore ORDER BY resumes_after DESC LIMIT 1",
                    row -> new Latest(
                            row.getLong("resumes_after"), row.getString("storage"), Sql.instant(row, "noticed_at")));
            long given = Math.max(
                    Math.max(seen, kept), latest.map(Latest::resumesAfter).orElse(0L));
            sql.update(
                    "UPDATE outbox_token SET trusted_through = ? WHERE read_at IS NOT NULL AND COALESCE(trusted_through, ?) > ?",
                    kept,
                    kept + 1,
                    kept);
            if (head >= given
                    && latest.map(last -> last.storage().equals(storage)).orElse(true)) {
                if (latest.isEmpty()) {
                    sql.update(ADD, head, head, storage);
                }
                return Optional.empty();
            }
            var gap = new Gap(kept, given + MAX_EVENTS_A_MILLISECOND * millisLost(sql, latest));
            Head.advance(sql, gap.resumesAfter() - head);
            sql.update(ADD, gap.resumesAfter(), kept, storage);
            AuditTrail.add(
                    sql,
                    NODE,
                    "restore",
                    Subject.described(
                            null, "found at position %s; goes on after %s".formatted(kept, gap.resumesAfter())));
            return Optional.of(gap);
        });
    }

    /** The longest that the lost history can have gone on. A second restore of one backup thus skips further than the first. */
    private static long millisLost(Sql sql, Optional<Latest> latest) throws SQLException {
        Instant now = sql.time();
        Instant moved = Head.movedAt(sql).orElseThrow();
        Instant known = Collections.max(List.of(moved, latest.map(Latest::at).orElse(now)));
        return 1000 + Math.max(0, Duration.between(known, now).toMillis());
    }

    /** Throws if a restore has taken this cursor back. */
    static void requireKept(Sql sql, long cursor) throws SQLException {
        Optional<Long> kept = sql.first(
                "SELECT last_kept FROM outbox_restore WHERE resumes_after > ? AND last_kept < ? ORDER BY last_kept",
                row -> row.getLong(1),
                cursor,
                cursor);
        if (kept.isPresent()) {
            throw HistoryGone.restored(kept.get(), true);
        }
    }
}
