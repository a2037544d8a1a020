package org.eeoutbox.internal.parking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.HeldRows;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.log.EventRows;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Origins;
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
                   ?, created_at, unsent_since, %s, log_position, CAST(? AS VARCHAR)
              FROM outbox_log WHERE log_position = ?""".formatted(Head.TIME);
    private final Database database;

    private record Row(Lane lane, long position, Subject subject) {}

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
            UUID id, @Nullable Endpoint at, BiFunction<RawEvent, Endpoint, RawEvent> correction, Actor actor) {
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

    private static void append(Sql sql, Row parked, BiFunction<RawEvent, Endpoint, RawEvent> correction)
            throws SQLException {
        Lane lane = parked.lane();
        String current =
                "SELECT * FROM outbox_log WHERE log_position = (SELECT content_position FROM outbox_held WHERE log_position = ? AND lane_id = ?)";
        RawEvent corrected = correction.apply(
                sql.first(current, EventRows::event, parked.position(), lane.id())
                        .orElseThrow(),
                lane.endpoint());
        Payload payload = requireNonNull(corrected.payload());
        int size = payload.bytes().length
                + requireNonNullElse(corrected.headers(), "").getBytes(UTF_8).length;
        long position = Head.lock(sql) + 1;
        Head.advance(sql, 1);
        sql.update(
                APPEND,
                position,
                payload.contentType(),
                corrected.headers(),
                payload.isText() ? payload.text() : null,
                payload.isText() ? null : payload.bytes(),
                size,
                // The feed has the corrections of what is sent, and not those that are for one consumer.
                lane.is(Lane.Kind.CONSUMER) ? Origins.ofConsumer(lane.target()) : null,
                parked.position());
        HeldRows.correct(sql, lane.id(), parked.position(), position, size);
    }

    private Step step(ParkedFilter filter, long after, String action, String change, Actor actor) {
        List<Long> seen = positions(database.report(sql -> find(
                sql,
                ParkedEvents.matching(sql, filter, actor.tenants()).and("p.log_position > ?", after),
                " LIMIT " + STEP_EVENTS)));
        // Checked again under the lock, since another operator may have been first. Locks are taken in one order.
        int changed = database.transaction(sql -> {
            Where still = ParkedEvents.matching(sql, filter, actor.tenants())
                    .and("p.log_position = ANY (?)", Sql.longs(seen));
            return change(sql, find(sql, still, " FOR UPDATE"), action, change, actor);
        });
        return new Step(changed, seen.size() < STEP_EVENTS ? null : seen.get(seen.size() - 1));
    }

    // Should an id have come twice, the earlier event comes first. A left-over lane is meant only if no other has it.
    private static List<Row> lockOne(Sql sql, UUID id, @Nullable Endpoint at, Actor actor) throws SQLException {
        List<Row> rows = find(
                sql,
                ParkedEvents.matching(sql, ParkedFilter.ofIds(List.of(id)).at(at), actor.tenants()),
                " LIMIT " + STEP_EVENTS + " FOR UPDATE");
        if (rows.stream().anyMatch(row -> row.lane().isActive())) {
            rows = rows.stream().filter(row -> row.lane().isActive()).toList();
        }
        if (rows.stream().map(row -> row.lane().id()).distinct().count() > 1 && at == null) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "The event " + id + " is parked on several lanes; name its consumer or its destination");
        }
        return rows.stream().limit(1).toList();
    }

    private static List<Row> find(Sql sql, Where where, String ending) throws SQLException {
        record Found(long lane, long position, @Nullable String tenant, UUID id) {}
        List<Found> found = sql.list(
                "SELECT p.lane_id, p.log_position, p.tenant, p.event_id FROM outbox_held p WHERE " + where
                        + " ORDER BY p.log_position, p.lane_id" + ending,
                row -> new Found(row.getLong(1), row.getLong(2), row.getString(3), Sql.id(row)),
                where.values());
        Map<Long, Lane> lanes =
                Lanes.byId(sql, found.stream().map(Found::lane).distinct().toList());
        return found.stream()
                .map(row -> {
                    Lane lane = requireNonNull(lanes.get(row.lane()));
                    return new Row(
                            lane,
                            row.position(),
                            Subject.event(lane.topic(), row.tenant(), row.position(), row.id())
                                    .at(lane.endpoint()));
                })
                .toList();
    }

    private static int change(Sql sql, List<Row> locked, String action, String change, Actor actor)
            throws SQLException {
        AuditTrail.add(sql, actor, action, locked.stream().map(Row::subject).toList());
        int changed = 0;
        for (var rows : locked.stream()
                .collect(Collectors.groupingBy(row -> row.lane().id()))
                .entrySet()) {
            changed += sql.update(
                    "UPDATE outbox_held SET " + change + ", due_at = CURRENT_TIMESTAMP" + HeldRows.THESE,
                    Sql.longs(positions(rows.getValue())),
                    rows.getKey());
        }
        return changed;
    }

    private static List<Long> positions(List<Row> rows) {
        return rows.stream().map(Row::position).toList();
    }
}
