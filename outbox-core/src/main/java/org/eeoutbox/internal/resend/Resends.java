package org.eeoutbox.internal.resend;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.RouteColumns;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Resendable;

/** Starts, lists and cancels resends. Each change commits together with its audit row. */
public record Resends(Database database) {
    private static final int MAX_RUNNING = 100;

    private static final String SELECT = """
            SELECT r.id, r.state, r.skipped, r.operator, r.started_at, COALESCE(r.error, l.stall_reason) AS last_error, l.topic, l.target,
                   l.start_position, l.end_position, l.cursor_position, l.sent
              FROM outbox_resend r JOIN outbox_lane l ON l.id = r.lane_id WHERE\s""";

    /** What a resend of this range would cover now. It ends at the foremost cursor of the topic's destinations. */
    public Resendable count(String topic, LogRange range) {
        return database.transaction(sql -> {
            long[] bounds = bounds(sql, topic, range);
            var found = ResendRange.next(
                    sql, database.dialect(), topic, "", bounds[0] - 1, bounds[1], Resendable.MAX_COUNTED);
            long events = found.slots().stream().filter(slot -> !slot.skipped()).count();
            var counted = new Resendable(bounds[0], bounds[1], events, found.through() < bounds[1]);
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
            Lane model = ResendRange.destinations(sql, topic, to.label()).get(0);
            Route route = requireNonNull(model.route()).resentTo(to);
            boolean same = model.target().equals(to.label());
            // A destination that is behind sends the rest itself, and a resend must not overtake it.
            long last = same && model.isActive() ? Math.min(bounds[1], model.cursor()) : bounds[1];
            requireSent(topic, bounds[0] - 1, last, model.cursor());
            long lane = Lanes.add(sql, Lane.Kind.RESEND, topic, to.label(), route, bounds[0] - 1);
            Lanes.update(sql, lane, new Assignments().set("end_position = ?", last));
            long id = sql.insert(
                    "INSERT INTO outbox_resend (lane_id, operator, started_at) VALUES (?, ?, CURRENT_TIMESTAMP)",
                    lane,
                    actor.operator());
            Resend resend = find(sql, id).orElseThrow();
            AuditTrail.add(sql, actor, "resend", subject(sql, resend));
            return resend;
        });
    }

    private long[] bounds(Sql sql, String topic, LogRange range) throws SQLException {
        long cursor = ResendRange.destinations(sql, topic, "").stream()
                .map(Lane::cursor)
                .max(Comparator.naturalOrder())
                .orElseThrow(() -> new Refusal(Refusal.Kind.NOT_FOUND, "There is no topic " + topic));
        long after = Log.after(sql, topic, false, range.from());
        long last = cursor;
        if (range.to() instanceof LogRange.Position position) {
            last = Math.min(cursor, position.value());
        } else if (range.to() instanceof LogRange.Time time) {
            last = Math.min(cursor, lastPublishedBy(sql, topic, time.value()));
        }
        requireSent(topic, after, last, cursor);
        return new long[] {after + 1, last};
    }

    private static void requireSent(String topic, long after, long last, long cursor) {
        if (last <= after) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "Nothing of %s has been sent in that range. Its last sent position is %s".formatted(topic, cursor));
        }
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
            // The lane's lock comes first, as in a turn.
            for (long lane : sql.list("SELECT lane_id FROM outbox_resend WHERE id = ?", row -> row.getLong(1), id)) {
                endLane(sql, lane);
            }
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

    static void endLane(Sql sql, long lane) throws SQLException {
        Lanes.update(sql, lane, new Assignments().set("state = 'ENDED'"));
    }

    /** Has the running resends that have a destination's settings follow their change. */
    public static void follow(Sql sql, String topic, Route before, Route now) throws SQLException {
        for (Lane lane : Lanes.where(sql, new Where("topic = ? AND kind = 'RESEND' AND state = 'ACTIVE'", topic))) {
            Route own = requireNonNull(lane.route());
            if (own.equals(before.resentTo(own))) {
                Lanes.update(sql, lane.id(), RouteColumns.assign(now.resentTo(own)));
            }
        }
    }

    public Resend get(long id) {
        return database.autoCommit(sql -> find(sql, id)).orElseThrow(() -> missing(id));
    }

    /** Newest first. */
    public Page<Resend> list(Paging paging) {
        return paging.of(
                database.autoCommit(sql -> where(
                        sql,
                        "r.id < ? ORDER BY r.id DESC LIMIT ?",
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
        return where(sql, "r.id = ?", id).stream().findAny();
    }

    static List<Resend> where(Sql sql, String condition, Object... values) throws SQLException {
        return sql.list(SELECT + condition, Resends::resend, values);
    }

    private static Resend resend(ResultSet row) throws SQLException {
        return new Resend(
                row.getLong("id"),
                row.getString("topic"),
                row.getString("target"),
                row.getLong("start_position") + 1,
                row.getLong("end_position"),
                row.getLong("cursor_position"),
                row.getLong("sent"),
                row.getLong("skipped"),
                Resend.Stage.valueOf(row.getString("state")),
                row.getString("last_error"),
                row.getString("operator"),
                Sql.instant(row, "started_at"));
    }
}
