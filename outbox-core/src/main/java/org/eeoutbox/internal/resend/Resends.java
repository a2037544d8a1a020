package org.eeoutbox.internal.resend;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Resendable;

/** Starts, lists and cancels resends. Each change commits together with its audit row. */
public final class Resends {
    private static final int MAX_RUNNING = 100;

    private static final String START = """
            INSERT INTO outbox_resend (topic, route_kind, destination, first_position, last_position, cursor_position,
                                       operator, started_at)
            VALUES (?, ?, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP)""";

    private final Database database;

    public Resends(Database database) {
        this.database = database;
    }

    /** What a resend of this range would cover now. It ends at the live cursor. */
    public Resendable count(String topic, LogRange range) {
        return database.transaction(sql -> {
            long[] bounds = bounds(sql, topic, range);
            Resendable counted = new ResendLanes(database).count(sql, topic, bounds[0], bounds[1]);
            if (counted.events() == 0 && !counted.more()) {
                throw new Refusal(
                        Refusal.Kind.WRONG_STATE,
                        "Nothing of %s can be resent from position %s to %s. It has no event there, or only ones that are held, parked, discarded or erased"
                                .formatted(topic, bounds[0], bounds[1]));
            }
            return counted;
        });
    }

    public Resend start(String topic, LogRange range, Route to, Actor actor) {
        return database.transaction(sql -> {
            long[] bounds = bounds(sql, topic, range);
            if (sql.number("SELECT COUNT(*) FROM outbox_resend WHERE state = 'RUNNING'") >= MAX_RUNNING) {
                throw new Refusal(Refusal.Kind.WRONG_STATE, MAX_RUNNING + " resends are running, which is the limit");
            }
            long id = sql.insert(
                    START,
                    topic,
                    to.kind().name(),
                    to.destination(),
                    bounds[0],
                    bounds[1],
                    bounds[0] - 1,
                    actor.operator());
            Resend resend = find(sql, id).orElseThrow();
            AuditTrail.add(sql, actor, "resend", subject(sql, resend));
            return resend;
        });
    }

    private long[] bounds(Sql sql, String topic, LogRange range) throws SQLException {
        long cursor = sql.first("SELECT cursor_position FROM outbox_lane WHERE topic = ?", row -> row.getLong(1), topic)
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "There is no topic " + topic));
        long after = Log.after(sql, Set.of(topic), range.from());
        long last = cursor;
        if (range.to() instanceof LogRange.Position position) {
            last = Math.min(cursor, position.value());
        } else if (range.to() instanceof LogRange.Time time) {
            last = Math.min(cursor, lastPublishedBy(sql, topic, time.value()));
        }
        if (last <= after) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "Nothing of %s has been sent in that range. Its last sent position is %s".formatted(topic, cursor));
        }
        return new long[] {after + 1, last};
    }

    /** An event enters the log later than it was published, by hours if no relay ran, and the console shows the earlier time. */
    private long lastPublishedBy(Sql sql, String topic, Instant time) throws SQLException {
        String lastOfPage =
                "SELECT COALESCE(MAX(log_position), 0) FROM (SELECT g.log_position, g.unsent_since FROM outbox_log"
                        + database.dialect().nextOfTopic() + ") page WHERE unsent_since <= ?";
        long low = Log.lastBefore(sql, time.plus(1, ChronoUnit.MICROS));
        // Those times rise only roughly with positions, so each step of the halving looks at a page.
        for (long high = Head.read(sql); low < high; ) {
            long middle = (low + high) / 2;
            long found = sql.number(lastOfPage, topic, topic, middle, 1000, time);
            if (found > 0) {
                low = found;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Takes effect after the batch in flight. */
    public void cancel(long id, Actor actor) {
        database.transaction(sql -> {
            int cancelled =
                    sql.update("UPDATE outbox_resend SET state = 'CANCELLED' WHERE id = ? AND state = 'RUNNING'", id);
            Resend resend = find(sql, id).orElseThrow(() -> missing(id));
            if (cancelled == 0) {
                throw new Refusal(Refusal.Kind.WRONG_STATE, "The resend " + id + " is not running");
            }
            AuditTrail.add(sql, actor, "cancel", subject(sql, resend));
            return resend;
        });
    }

    public Resend get(long id) {
        return database.autoCommit(sql -> find(sql, id)).orElseThrow(() -> missing(id));
    }

    /** Newest first. */
    public Page<Resend> list(Paging paging) {
        return paging.of(
                database.autoCommit(sql -> sql.list(
                        "SELECT * FROM outbox_resend WHERE id < ? ORDER BY id DESC LIMIT ?",
                        Resends::resend,
                        paging.afterOr(Long.MAX_VALUE),
                        paging.limit() + 1)),
                Resend::id);
    }

    private static Refusal missing(long id) {
        return new Refusal(Refusal.Kind.NOT_FOUND, "There is no resend " + id);
    }

    /** The resend of a single event is a part of that event's history. */
    private static Subject subject(Sql sql, Resend resend) throws SQLException {
        String detail = "resend %s: positions %s to %s, to %s"
                .formatted(resend.id(), resend.from(), resend.to(), resend.destination());
        return sql.first(
                        "SELECT event_id, tenant FROM outbox_log WHERE log_position = ? AND log_position = ? AND topic = ?",
                        row -> new Subject(
                                resend.topic(), row.getString("tenant"), resend.from(), Sql.id(row), null, detail),
                        resend.from(),
                        resend.to(),
                        resend.topic())
                .orElse(Subject.described(resend.topic(), detail));
    }

    private static Optional<Resend> find(Sql sql, long id) throws SQLException {
        return sql.first("SELECT * FROM outbox_resend WHERE id = ?", Resends::resend, id);
    }

    private static Resend resend(ResultSet row) throws SQLException {
        return new Resend(
                row.getLong("id"),
                row.getString("topic"),
                row.getString("route_kind").toLowerCase(Locale.ROOT) + ":" + row.getString("destination"),
                row.getLong("first_position"),
                row.getLong("last_position"),
                row.getLong("cursor_position"),
                row.getLong("sent"),
                row.getLong("skipped"),
                Resend.Stage.valueOf(row.getString("state")),
                row.getString("error"),
                row.getString("operator"),
                Sql.instant(row, "started_at"));
    }
}
