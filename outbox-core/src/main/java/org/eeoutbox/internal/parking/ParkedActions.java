package org.eeoutbox.internal.parking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.log.EventRows;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Restores;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Step;
import org.jspecify.annotations.Nullable;

/** An operator's changes to parked events. Each commits together with its audit rows. */
public final class ParkedActions {
    private static final int STEP_EVENTS = 1000;
    private static final String REPLAY = "state = 'WAITING', attempts = 0";
    // The lane's owner removes the row and frees the key, as it does after a send.
    private static final String DISCARD = "state = 'DISCARDED'";
    private static final String APPEND = """
            INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, tenant, source,
                    payload_version, traceparent, content_type, headers, payload, payload_bytes, size_bytes,
                    created_at, unsent_since, logged_at, replaces, origin)
            SELECT ?, event_id, topic, event_type, event_key, tenant, source, payload_version, traceparent, ?, ?, ?, ?,
                   ?, created_at, unsent_since, %s, log_position, NULLIF(CAST(? AS VARCHAR), '')
              FROM outbox_log WHERE log_position = ?""".formatted(Head.TIME);
    private final Database database;

    private record Row(LaneName lane, long position, Subject subject) {}

    public ParkedActions(Database database) {
        this.database = database;
    }

    /** Returns false unless the event is parked. Without an endpoint, it must be parked on one lane only. */
    public boolean replay(UUID id, @Nullable Endpoint at, Actor actor) {
        return database.transaction(sql -> change(sql, lockOne(sql, id, at, actor), "replay", REPLAY, actor) > 0);
    }

    public boolean discard(UUID id, @Nullable Endpoint at, Actor actor) {
        return database.transaction(sql -> change(sql, lockOne(sql, id, at, actor), "discard", DISCARD, actor) > 0);
    }

    /** Acts on the next thousand that match after a position. */
    public Step replay(ParkedFilter filter, long after, Actor actor) {
        return step(filter, after, "replay", REPLAY, actor);
    }

    public Step discard(ParkedFilter filter, long after, Actor actor) {
        return step(filter, after, "discard", DISCARD, actor);
    }

    /** Appends the corrected payload and headers to the log, and has them take the parked event's place on its lane. */
    public boolean replace(
            UUID id, @Nullable Endpoint at, BiFunction<RawEvent, LaneName, RawEvent> correction, Actor actor) {
        // It takes a position, and may be the first to do so after a restore.
        new Restores(database).check(0);
        return database.transaction(sql -> {
            List<Row> parked = lockOne(sql, id, at, actor);
            if (!parked.isEmpty()) {
                append(sql, parked.get(0), correction);
            }
            return change(sql, parked, "replace", REPLAY, actor) > 0;
        });
    }

    private static void append(Sql sql, Row parked, BiFunction<RawEvent, LaneName, RawEvent> correction)
            throws SQLException {
        String target = parked.lane().target();
        String current =
                "SELECT * FROM outbox_log WHERE log_position = (SELECT content_position FROM outbox_held WHERE log_position = ? AND target = ?)";
        RawEvent corrected = correction.apply(
                sql.first(current, EventRows::event, parked.position(), target).orElseThrow(), parked.lane());
        Payload payload = requireNonNull(corrected.payload());
        int size = payload.bytes().length
                + requireNonNullElse(corrected.headers(), "").getBytes(UTF_8).length;
        long position = Head.lock(sql) + 1;
        Head.advance(sql, position);
        sql.update(
                APPEND,
                position,
                payload.contentType(),
                corrected.headers(),
                payload.isText() ? payload.text() : null,
                payload.isText() ? null : payload.bytes(),
                size,
                target,
                parked.position());
        sql.update(
                "UPDATE outbox_held SET content_position = ?, size_bytes = ? WHERE log_position = ? AND target = ?",
                position,
                size,
                parked.position(),
                target);
    }

    private Step step(ParkedFilter filter, long after, String action, String change, Actor actor) {
        Where next = ParkedEvents.matching(filter, actor.tenants()).and("p.log_position > ?", after);
        List<Long> seen = positions(database.report(sql -> find(sql, next, " LIMIT " + STEP_EVENTS)));
        // Checked again under the lock, since another operator may have been first. Locks are taken in one order.
        Where still = ParkedEvents.matching(filter, actor.tenants()).and("p.log_position = ANY (?)", Sql.longs(seen));
        int changed = database.transaction(sql -> change(sql, find(sql, still, " FOR UPDATE"), action, change, actor));
        return new Step(changed, seen.size() < STEP_EVENTS ? null : seen.get(seen.size() - 1));
    }

    // Should an id have come twice, the earlier event comes first.
    private static List<Row> lockOne(Sql sql, UUID id, @Nullable Endpoint at, Actor actor) throws SQLException {
        List<Row> rows = find(
                sql,
                ParkedEvents.matching(ParkedFilter.ofIds(List.of(id)).at(at), actor.tenants()),
                " LIMIT " + STEP_EVENTS + " FOR UPDATE");
        if (rows.stream().map(row -> row.lane().target()).distinct().count() > 1 && at == null) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "The event " + id + " is parked on several lanes; name its consumer or its destination");
        }
        return rows.stream().limit(1).toList();
    }

    private static List<Row> find(Sql sql, Where where, String ending) throws SQLException {
        return sql.list(
                "SELECT p.topic, p.tenant, p.log_position, p.event_id, p.target FROM outbox_held p WHERE " + where
                        + " ORDER BY p.log_position, p.target" + ending,
                row -> {
                    var lane = new LaneName(LaneName.parse(row.getString(1)).topic(), row.getString(5));
                    return new Row(
                            lane,
                            row.getLong(3),
                            Subject.event(lane.topic(), row.getString(2), row.getLong(3), Sql.id(row))
                                    .at(lane.endpoint().orElse(null)));
                },
                where.values());
    }

    private static int change(Sql sql, List<Row> locked, String action, String change, Actor actor)
            throws SQLException {
        AuditTrail.add(sql, actor, action, locked.stream().map(Row::subject).toList());
        int changed = 0;
        for (var rows : locked.stream()
                .collect(Collectors.groupingBy(row -> row.lane().target()))
                .entrySet()) {
            changed += sql.update(
                    "UPDATE outbox_held SET " + change
                            + ", due_at = CURRENT_TIMESTAMP WHERE log_position = ANY (?) AND target = ?",
                    Sql.longs(positions(rows.getValue())),
                    rows.getKey());
        }
        return changed;
    }

    private static List<Long> positions(List<Row> rows) {
        return rows.stream().map(Row::position).toList();
    }
}
