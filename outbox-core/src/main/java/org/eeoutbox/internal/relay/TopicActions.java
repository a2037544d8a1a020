package org.eeoutbox.internal.relay;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.LaneRow;
import org.eeoutbox.internal.lane.Passes;
import org.eeoutbox.internal.lane.WantedLane;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.BrokersInUse;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Waiting;
import org.jspecify.annotations.Nullable;

/**
 * An operator's changes to a topic's lanes. Each commits together with its audit row. Without an endpoint, an action is
 * meant for the topic's destinations.
 */
public final class TopicActions {
    /** It keeps a node that has overslept its lease from recording its turn. */
    private static final String AFRESH =
            "token = NULL, stalls = 0, stalled_since = NULL, stall_reason = NULL, retry_at = NULL";

    private static final String OF_TOPIC =
            " EXISTS (SELECT 1 FROM outbox_log g WHERE g.log_position = %s.log_position AND g.topic = ?)";

    private final Database database;

    /** What has come of an action that needs the lane to itself. */
    public sealed interface Change {
        record Done(long events) implements Change {}

        /** It is neither stalled nor paused. */
        record Flowing() implements Change {}

        /** A node has the lane. Taking it away would lose the record of what that node is sending. */
        record Busy() implements Change {}
    }

    private interface Action {
        long apply() throws SQLException;
    }

    public TopicActions(Database database) {
        this.database = database;
    }

    /** A topic can be paused before its first event. Resuming also ends a stalled lane's wait, and completes a move of broker. */
    public void setPaused(String topic, @Nullable Endpoint at, boolean paused, Actor actor) {
        database.transaction(sql -> {
            if (at == null) {
                Head.ensureLane(sql, topic);
            }
            sql.update(
                    "UPDATE outbox_lane SET paused = ?, retry_at = NULL, turned_at = CURRENT_TIMESTAMP WHERE topic = ANY (?)",
                    paused,
                    keys(sql, topic, at));
            if (!paused && (at == null || at.kind() == Endpoint.Kind.DESTINATION)) {
                sql.update(BrokersInUse.REOPEN);
            }
            AuditTrail.add(
                    sql,
                    actor,
                    paused ? "pause" : "resume",
                    Subject.topic(topic).at(at));
            return paused;
        });
    }

    /** Ends a stalled lane's wait. Returns false unless it is stalled. */
    public boolean retry(String topic, @Nullable Endpoint at, Actor actor) {
        return database.transaction(sql -> {
            boolean stalled = sql.update(
                            "UPDATE outbox_lane SET retry_at = NULL WHERE topic = ANY (?) AND stalls > 0",
                            keys(sql, topic, at))
                    > 0;
            if (stalled) {
                AuditTrail.add(sql, actor, "retry", Subject.topic(topic).at(at));
            }
            return stalled;
        });
    }

    /** Moves the cursor past the events up to a position. */
    public Change discard(String topic, @Nullable Endpoint at, long through, Actor actor) {
        return database.transaction(sql -> {
            LaneName lane = one(sql, topic, at);
            return alone(sql, lane, "(paused OR stalls > 0)", () -> {
                Waiting waiting = waiting(sql, lane, through);
                if (waiting.events() > 0) {
                    sql.update(
                            "UPDATE outbox_lane SET cursor_position = ?, " + AFRESH + " WHERE topic = ?",
                            waiting.through(),
                            lane.key());
                    pass(sql, lane, waiting.through(), new Passes.Pass(sql.time(), State.DISCARDED));
                    AuditTrail.add(
                            sql,
                            actor,
                            "discard",
                            Subject.eventsThrough(topic, waiting.through(), waiting.events())
                                    .at(lane.endpoint().orElse(null)));
                }
                return waiting.events();
            });
        });
    }

    /** What {@link #discard} would give up now. */
    public Waiting waiting(String topic, @Nullable Endpoint at) {
        return database.transaction(sql -> waiting(sql, one(sql, topic, at), Long.MAX_VALUE));
    }

    private Waiting waiting(Sql sql, LaneName lane, long through) throws SQLException {
        String query =
                "SELECT COUNT(g.log_position), MAX(g.log_position) FROM %s AND %s AND g.log_position <= ? WHERE l.topic = ?"
                        .formatted(database.dialect().lanesWithUnsent(), LaneRow.GETS);
        return sql.first(query, row -> new Waiting(row.getLong(1), row.getLong(2)), through, lane.key())
                .orElseThrow();
    }

    /** The position after which a rewind would have the consumer go on. Throws if that is no step back. */
    public long rewindsTo(String topic, String consumer, LogRange.@Nullable Bound from) {
        return database.transaction(sql -> rewindsTo(sql, LaneName.of(topic, Endpoint.consumer(consumer)), from));
    }

    private static long rewindsTo(Sql sql, LaneName lane, LogRange.@Nullable Bound from) throws SQLException {
        long after = Log.after(sql, Set.of(lane.topic(), Log.othersOf(lane.topic())), from);
        long stands = sql.first(
                        "SELECT cursor_position FROM outbox_lane WHERE topic = ?", row -> row.getLong(1), lane.key())
                .orElse(Head.read(sql));
        if (after > stands) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "That is ahead of the consumer, which stands at position " + stands
                            + ". A rewind never skips events");
        }
        return after;
    }

    /** Has a consumer get the events from a bound on that it has not applied. It need not have been deployed yet. */
    public Change rewind(String topic, String consumer, LogRange.@Nullable Bound from, Actor actor) {
        var lane = LaneName.of(topic, Endpoint.consumer(consumer));
        database.autoCommit(sql -> {
            new WantedLane(lane, Route.toConsumer(consumer), Set.of())
                    .add(sql, database.dialect(), rewindsTo(sql, lane, from), false);
            return true;
        });
        return database.transaction(sql -> alone(sql, lane, "TRUE", () -> {
            long after = rewindsTo(sql, lane, from);
            Optional<Passes.Pass> lastKept = new Passes(sql, database.dialect(), lane.key(), after, 1).of(after);
            forget(sql, lane, after);
            sql.update("DELETE FROM outbox_passed WHERE topic = ? AND log_position >= ?", lane.key(), after);
            if (lastKept.isPresent()) {
                pass(sql, lane, after, lastKept.get());
            }
            sql.update(
                    "UPDATE outbox_lane SET cursor_position = ?, start_position = LEAST(start_position, ?), erasures = erasures + 1, turned_at = CURRENT_TIMESTAMP, "
                            + AFRESH + " WHERE topic = ?",
                    after,
                    after,
                    lane.key());
            AuditTrail.add(
                    sql,
                    actor,
                    "rewind",
                    Subject.described(topic, "consumer %s: from position %s".formatted(consumer, after + 1)));
            return 0;
        }));
    }

    /** Removes a lane beside the topic's own, with all that waits or is parked there. */
    public Change remove(String topic, Endpoint at, Actor actor) {
        var lane = LaneName.of(topic, at);
        return database.transaction(sql -> alone(sql, lane, "TRUE", () -> {
            long events = waiting(sql, lane, Long.MAX_VALUE).events() + forget(sql, lane, 0);
            sql.update("DELETE FROM outbox_passed WHERE topic = ?", lane.key());
            sql.update("DELETE FROM outbox_lane WHERE topic = ?", lane.key());
            sql.update(
                    "DELETE FROM outbox_attempt WHERE target = ? AND" + OF_TOPIC.formatted("outbox_attempt"),
                    lane.target(),
                    topic);
            AuditTrail.add(
                    sql, actor, "remove", Subject.eventsOf(topic, null, events).at(at));
            return events;
        }));
    }

    /** Removes the lane's held rows after a position, and what says how such were resolved. Returns how many were held. */
    private static int forget(Sql sql, LaneName lane, long after) throws SQLException {
        sql.update(
                "DELETE FROM outbox_resolved WHERE log_position > ? AND target = ? AND"
                        + OF_TOPIC.formatted("outbox_resolved"),
                after,
                lane.target(),
                lane.topic());
        return sql.update("DELETE FROM outbox_held WHERE topic = ? AND log_position > ?", lane.key(), after);
    }

    private static void pass(Sql sql, LaneName lane, long position, Passes.Pass pass) throws SQLException {
        sql.update(
                "INSERT INTO outbox_passed (topic, log_position, passed_at, outcome) VALUES (?, ?, ?, ?)",
                lane.key(),
                position,
                pass.at(),
                pass.outcome().name());
    }

    private static Change alone(Sql sql, LaneName lane, String condition, Action action) throws SQLException {
        Optional<Boolean> free = sql.first(
                "SELECT %s FROM outbox_lane WHERE topic = ? AND %s FOR UPDATE"
                        .formatted(LaneRow.LEASE.isFree(), condition),
                row -> row.getBoolean(1),
                lane.key());
        return free.isEmpty() ? new Change.Flowing() : free.get() ? new Change.Done(action.apply()) : new Change.Busy();
    }

    private static List<LaneName> find(Sql sql, String topic, @Nullable Endpoint at) throws SQLException {
        List<LaneName> lanes = LaneRow.ofTopic(sql, topic).stream()
                .filter(lane -> at == null
                        ? lane.name().isDestination() && !lane.isLeftOver()
                        : lane.endpoint().equals(at))
                .map(LaneRow::name)
                .toList();
        if (lanes.isEmpty() && at != null) {
            throw new Refusal(
                    Refusal.Kind.NOT_FOUND, "The topic " + topic + " has no " + Text.line(at.toString(), 300));
        }
        return lanes;
    }

    private static Object keys(Sql sql, String topic, @Nullable Endpoint at) throws SQLException {
        return Sql.texts(find(sql, topic, at).stream().map(LaneName::key).toList());
    }

    private static LaneName one(Sql sql, String topic, @Nullable Endpoint at) throws SQLException {
        List<LaneName> lanes = find(sql, topic, at);
        if (lanes.size() > 1 && at == null) {
            throw new Refusal(Refusal.Kind.WRONG_STATE, "The topic " + topic + " has several destinations; name one");
        }
        return lanes.isEmpty() ? LaneName.own(topic) : lanes.get(0);
    }
}
