package org.eeoutbox.internal.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.HeldRows;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Sizes;
import org.eeoutbox.status.Erasable;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** Removes events' content wherever the tables hold it. Each step commits together with its audit rows. */
public final class Erasures {
    private static final int STEP_EVENTS = 1000;
    private static final long STEP_BYTES = 64 << 20;

    private static final String BLANK =
            "event_key = NULL, headers = NULL, payload = NULL, payload_bytes = NULL, erased_at = CURRENT_TIMESTAMP";

    private static final String COUNT = """
            SELECT topic, COUNT(*), COUNT(*) FROM outbox_pending g WHERE %1$s GROUP BY topic
            UNION ALL
            SELECT g.topic, COUNT(*),
                   COUNT(CASE WHEN g.log_position > CASE WHEN g.origin IS NULL THEN l.any_cursor ELSE l.consumers_cursor END
                                OR EXISTS (SELECT 1 FROM outbox_held h
                                            WHERE h.log_position = g.log_position AND h.state <> 'DISCARDED') THEN 1 END)
              FROM outbox_log g
              LEFT JOIN (SELECT topic, MIN(cursor_position) AS any_cursor,
                                MIN(CASE WHEN kind = 'CONSUMER' THEN cursor_position END) AS consumers_cursor
                           FROM outbox_lane l WHERE %3$s GROUP BY topic) l ON l.topic = g.topic
             WHERE %2$s AND g.replaces IS NULL GROUP BY g.topic""";

    private final Database database;

    /** The number is a pending row's {@code seq}, or a position. The place is the original's, for a correction. */
    private record Row(
            long number,
            long place,
            int size,
            Owner owner,
            @Nullable String key) {}

    private record Owner(String topic, @Nullable String tenant) {}

    public Erasures(Database database) {
        this.database = database;
    }

    public Erasable count(ErasureTarget target, Tenants tenants) {
        Where pending = matching(target, tenants, true);
        Where logged = matching(target, tenants, false);
        List<Erasable> parts = database.report(sql -> sql.list(
                COUNT.formatted(pending, logged, Lanes.LISTED),
                row -> new Erasable(row.getLong(2), row.getLong(3), List.of(row.getString(1))),
                pending.values(logged.values())));
        return new Erasable(
                parts.stream().mapToLong(Erasable::events).sum(),
                parts.stream().mapToLong(Erasable::unsent).sum(),
                parts.stream()
                        .flatMap(part -> part.topics().stream())
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** Pending events go first, so that one that is moved meanwhile is found in the log. Start after 0. */
    public Step step(ErasureTarget target, long after, Actor actor) {
        Reasons.refuseIfQuoting(requireNonNullElse(actor.reason(), ""), requireNonNullElse(target.keys(), List.of()));
        if (after == 0) {
            List<Row> pending = find("g.seq, g.seq", "outbox_pending", matching(target, actor.tenants(), true), "");
            if (!pending.isEmpty()) {
                long erased =
                        database.transaction(sql -> erasePending(sql, pending, withoutKeys(actor, pending, target)));
                // A few new events must not keep the erasure from the log.
                return new Step(erased, pending.size() == STEP_EVENTS ? 0L : 1L);
            }
        }
        Where where = matching(target, actor.tenants(), false);
        // An erased event leaves the index of keys, but stays in that of tenants, which therefore needs a cursor.
        boolean byTenant = target.ids() == null && target.keys() == null;
        if (byTenant) {
            String tenant = requireNonNull(target.tenant());
            where.and(database.dialect().logAfter("tenant", "?", "?"), tenant, tenant, after - 1);
        }
        List<Row> rows = Sizes.within(
                find(
                        "g.log_position, COALESCE(g.replaces, g.log_position)",
                        "outbox_log",
                        where,
                        byTenant ? " ORDER BY g.tenant, g.log_position" : ""),
                Row::size,
                STEP_BYTES);
        // It ends only when nothing is found, since a replace may have appended a copy meanwhile.
        return rows.isEmpty()
                ? new Step(0, null)
                : new Step(
                        database.transaction(sql -> eraseLogged(sql, rows, withoutKeys(actor, rows, target))),
                        rows.get(rows.size() - 1).number() + 1);
    }

    /** A whole tenant has so many short keys that one would match any number. */
    private static Actor withoutKeys(Actor actor, List<Row> rows, ErasureTarget target) {
        Set<String> keys = rows.stream()
                .flatMap(row -> Stream.ofNullable(row.key()))
                .filter(key -> target.ids() != null || Reasons.isDistinct(key))
                .collect(Collectors.toSet());
        return actor.reason() == null
                ? actor
                : new Actor(actor.operator(), actor.tenants(), Reasons.without(actor.reason(), keys));
    }

    private static Where matching(ErasureTarget target, Tenants tenants, boolean pending) {
        List<UUID> ids = target.ids();
        List<String> keys = target.keys();
        return new Where("g.erased_at IS NULL")
                .ifGiven(
                        (pending ? "CAST(g.event_id AS UUID)" : "g.event_id") + " = ANY (?)",
                        ids == null ? null : Sql.ids(ids))
                .ifGiven("g.event_key = ANY (?)", keys == null ? null : Sql.texts(keys))
                .ifGiven("g.tenant = ?", target.tenant())
                .ifGiven("g.topic = ?", target.topic())
                .within(tenants, "g.tenant");
    }

    private List<Row> find(String numbers, String table, Where where, String order) {
        return database.report(sql -> sql.list(
                "SELECT %s, g.size_bytes, g.topic, g.tenant, g.event_key FROM %s g WHERE %s%s LIMIT ?"
                        .formatted(numbers, table, where, order),
                row -> new Row(
                        row.getLong(1),
                        row.getLong(2),
                        row.getInt(3),
                        new Owner(row.getString(4), row.getString(5)),
                        row.getString(6)),
                where.values(STEP_EVENTS)));
    }

    private long erasePending(Sql sql, List<Row> rows, Actor actor) throws SQLException {
        // The move takes the same rows in another order.
        Head.lock(sql);
        int locked = database.dialect()
                .lockPending(sql, rows.stream().map(Row::number).toList())
                .size();
        if (locked < sql.number("SELECT COUNT(*) FROM outbox_pending WHERE seq = ANY (?)", numbers(rows))) {
            throw new Refusal(
                    Refusal.Kind.BUSY,
                    "An open transaction is cancelling one of these events. Erase them once it has ended");
        }
        // A delayed one falls due, and stays a delayed one, which the move passes over while it is being cancelled.
        String update =
                "UPDATE outbox_pending SET due_epoch_ms = CASE WHEN wait_until IS NOT NULL THEN CAST(? AS DECIMAL(19)) END, due_at = NULL, "
                        + BLANK + " WHERE erased_at IS NULL AND seq = ANY (?)";
        long now = sql.time().toEpochMilli();
        return audited(sql, rows, actor, own -> sql.update(update, now, numbers(own)));
    }

    private long eraseLogged(Sql sql, List<Row> rows, Actor actor) throws SQLException {
        Map<String, List<Long>> places = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> row.owner().topic(), TreeMap::new, Collectors.mapping(Row::place, Collectors.toList())));
        for (var topic : places.entrySet()) {
            // Takes turns with the lanes' turns, and with a new lane that copies their held rows.
            Lanes.lock(sql, new Where("topic = ?", topic.getKey()));
            for (Lane lane : Lanes.ofTopic(sql, topic.getKey())) {
                // Tells a turn that its batch in flight may be out of date.
                Lanes.update(sql, lane.id(), new Assignments().set("revision = revision + 1"));
                new HeldRows(database.dialect()).erase(sql, lane, topic.getValue(), Set.of());
            }
        }
        String update = "UPDATE outbox_log SET " + BLANK
                + ", size_bytes = 0 WHERE erased_at IS NULL AND log_position = ANY (?)";
        // A correction is the same event, and is not counted again.
        sql.update(update + " AND replaces IS NOT NULL", numbers(rows));
        return audited(sql, rows, actor, own -> sql.update(update, numbers(own)));
    }

    private interface Change {
        int apply(List<Row> rows) throws SQLException;
    }

    private static long audited(Sql sql, List<Row> rows, Actor actor, Change change) throws SQLException {
        long all = 0;
        for (var own : rows.stream().collect(Collectors.groupingBy(Row::owner)).entrySet()) {
            int events = change.apply(own.getValue());
            if (events > 0) {
                AuditTrail.add(
                        sql,
                        actor,
                        "erase",
                        Subject.eventsOf(own.getKey().topic(), own.getKey().tenant(), events));
            }
            all += events;
        }
        return all;
    }

    private static Object numbers(List<Row> rows) {
        return Sql.longs(rows.stream().map(Row::number).toList());
    }
}
