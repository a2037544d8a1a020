package org.eeoutbox.internal.control;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.ConsumerTypes;
import org.eeoutbox.internal.lane.HeldRows;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.release.Nodes;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/** Rewinds or dismisses the events of one type that a consumer has missed, a step at a time. Repeat a step until it finds none. */
public final class MissedEvents {
    private static final int STEP_EVENTS = 500;
    private static final String NEXT = """
            SELECT h.log_position, (SELECT g.event_key FROM outbox_log g WHERE g.log_position = h.log_position)
              FROM outbox_held h WHERE h.lane_id = ? AND h.event_key IS NULL AND h.state = 'MISSED' AND h.event_type = ?
             ORDER BY h.log_position LIMIT ?""";
    private static final String LATER_OF_KEY = " WHERE lane_id = ? AND event_key = ? AND log_position > ?";

    private final Database database;

    private record Missed(long position, @Nullable String key) {}

    public MissedEvents(Database database) {
        this.database = database;
    }

    /** Has the next of them applied, in order among themselves. Other events keep their states. */
    public Change rewind(String topic, String consumer, String type, Actor actor) {
        return database.transaction(sql -> Change.betweenTurns(sql, lane(sql, topic, consumer), lane -> {
            List<Missed> missed = next(sql, lane, type);
            if (!missed.isEmpty()) {
                if (Nodes.running(sql, topic).stream().noneMatch(node -> node.relays() && node.takes(lane, type))) {
                    throw new Refusal(
                            Refusal.Kind.WRONG_STATE,
                            "No running node has a handler for the type %s. Deploy one first, or dismiss the type"
                                    .formatted(Text.quote(type)));
                }
                restore(sql, lane, missed);
                Lanes.reset(sql, lane.id(), new Assignments());
                audit(sql, actor, "rewind", lane, type, missed.size());
            }
            return missed.size();
        }));
    }

    /** Gives each its place in its key's order again. A later event that was first of its key now waits behind it. */
    private void restore(Sql sql, Lane lane, List<Missed> missed) throws SQLException {
        var firstOfKey = new TreeMap<String, Long>();
        missed.forEach(event ->
                Optional.ofNullable(event.key()).ifPresent(key -> firstOfKey.putIfAbsent(key, event.position())));
        for (var first : firstOfKey.entrySet()) {
            Object[] later = {lane.id(), first.getKey(), first.getValue()};
            HeldRows.resolve(sql, State.DISCARDED, LATER_OF_KEY + " AND state = 'DISCARDED'", later);
            sql.update(
                    "UPDATE outbox_held SET state = 'HELD', due_at = NULL" + LATER_OF_KEY + " AND state <> 'HELD'",
                    later);
        }
        sql.batch(
                "UPDATE outbox_held SET event_key = ?, state = ?, due_at = " + Sql.LATER
                        + " WHERE log_position = ? AND lane_id = ?",
                missed,
                event -> event.key() == null
                        ? Arrays.asList(null, "WAITING", 0L, event.position(), lane.id())
                        : Arrays.asList(event.key(), "HELD", null, event.position(), lane.id()));
        new HeldRows(database.dialect()).freeFirst(sql, lane, firstOfKey.keySet());
    }

    /** Discards the next of them, and returns their number. Further events of the type are passed over quietly, unless a node takes it. */
    public long dismiss(String topic, String consumer, String type, Actor actor) {
        return database.transaction(sql -> {
            Lane lane = Lanes.lock(
                            sql, new Where("id = ?", lane(sql, topic, consumer).id()))
                    .get(0);
            List<Missed> missed = next(sql, lane, type);
            if (!missed.isEmpty()) {
                if (Nodes.running(sql, topic).stream().noneMatch(node -> node.takes(lane, type))) {
                    ConsumerTypes.setTaken(sql, database.dialect(), lane.id(), type, false);
                }
                HeldRows.resolve(
                        sql,
                        State.DISCARDED,
                        HeldRows.THESE,
                        Sql.longs(missed.stream().map(Missed::position).toList()),
                        lane.id());
                audit(sql, actor, "dismiss", lane, type, missed.size());
            }
            return (long) missed.size();
        });
    }

    private static Lane lane(Sql sql, String topic, String consumer) throws SQLException {
        return LaneActions.find(sql, topic, Endpoint.consumer(consumer)).get(0);
    }

    /** The lane's lock keeps an erasure from them. */
    private static List<Missed> next(Sql sql, Lane lane, String type) throws SQLException {
        return sql.list(NEXT, row -> new Missed(row.getLong(1), row.getString(2)), lane.id(), type, STEP_EVENTS);
    }

    private static void audit(Sql sql, Actor actor, String action, Lane lane, String type, long events)
            throws SQLException {
        AuditTrail.add(
                sql,
                actor,
                action,
                new Subject(
                        lane.topic(),
                        null,
                        null,
                        null,
                        events,
                        Subject.ofType(lane.endpoint().toString(), type)));
    }
}
