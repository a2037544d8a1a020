package org.eeoutbox.internal.control;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.HeldRows;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.release.Node;
import org.eeoutbox.internal.release.Nodes;
import org.eeoutbox.internal.release.ReceiverState;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.BrokersInUse;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Waiting;
import org.jspecify.annotations.Nullable;

/** Pauses, resumes, retries, empties and removes lanes and receivers. Without an endpoint, an action is meant for the topic's destinations. */
public final class LaneActions {
    private final Database database;

    public LaneActions(Database database) {
        this.database = database;
    }

    /** A topic can be paused before its first event. Resuming also ends a stall's wait, and completes a move of broker. */
    public void setPaused(String topic, @Nullable Endpoint at, boolean paused, Actor actor) {
        database.transaction(sql -> {
            if (at == null) {
                Head.ensureDestinations(sql, Set.of(topic));
            }
            update(
                    sql,
                    topic,
                    at,
                    "is_paused = " + paused + ", retry_at = NULL, turned_at = CURRENT_TIMESTAMP",
                    "TRUE");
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

    /** Ends a stall's wait. Returns false unless there is one. */
    public boolean retry(String topic, @Nullable Endpoint at, Actor actor) {
        return database.transaction(sql -> {
            boolean stalled = update(sql, topic, at, "retry_at = NULL", "stalls > 0 AND state = 'ACTIVE'") > 0;
            if (stalled) {
                AuditTrail.add(sql, actor, "retry", Subject.topic(topic).at(at));
            }
            return stalled;
        });
    }

    private static int update(Sql sql, String topic, @Nullable Endpoint at, String changes, String condition)
            throws SQLException {
        boolean receiver = at != null && at.kind() == Endpoint.Kind.RECEIVER;
        List<Long> ids = receiver
                ? receivers(sql, topic, requireNonNull(at)).stream()
                        .map(ReceiverState::id)
                        .toList()
                : find(sql, topic, at).stream().map(Lane::id).toList();
        return sql.update(
                "UPDATE %s SET %s WHERE id = ANY (?) AND %s"
                        .formatted(receiver ? "outbox_receiver" : "outbox_lane", changes, condition),
                Sql.longs(ids));
    }

    /** Moves the cursor of a lane that is paused, stalled or left over past the events up to a position. */
    public Change discard(String topic, @Nullable Endpoint at, long through, Actor actor) {
        return database.transaction(sql -> {
            Optional<Lane> lane =
                    one(sql, topic, at).filter(found -> found.paused() || found.stalls() > 0 || !found.isActive());
            return lane.isEmpty()
                    ? new Change.Flowing()
                    : Change.betweenTurns(sql, lane.get(), locked -> {
                        Waiting waiting = waiting(sql, locked, through);
                        if (waiting.events() > 0) {
                            Lanes.skip(sql, locked, waiting.through(), State.DISCARDED);
                            AuditTrail.add(
                                    sql,
                                    actor,
                                    "discard",
                                    Subject.eventsThrough(topic, waiting.through(), waiting.events())
                                            .at(locked.endpoint()));
                        }
                        return waiting.events();
                    });
        });
    }

    /** What {@link #discard} would give up now. */
    public Waiting waiting(String topic, @Nullable Endpoint at) {
        return database.transaction(sql -> {
            Optional<Lane> lane = one(sql, topic, at);
            return lane.isEmpty() ? new Waiting(0, 0) : waiting(sql, lane.get(), Long.MAX_VALUE);
        });
    }

    private Waiting waiting(Sql sql, Lane lane, long through) throws SQLException {
        String query =
                "SELECT COUNT(g.log_position), MAX(g.log_position) FROM %s AND %s AND g.log_position <= ? WHERE l.id = ?"
                        .formatted(database.dialect().lanesWithUnsent(), Lanes.WAITING);
        return sql.first(query, row -> new Waiting(row.getLong(1), row.getLong(2)), through, lane.id())
                .orElseThrow();
    }

    /** Ends a lane that no running node has, and discards all that waits or is held there. Its events' history stays. */
    public Change remove(String topic, Endpoint at, Actor actor) {
        return database.transaction(sql -> {
            // Under these locks, a node that starts is either seen here or finds the lane ended.
            List<Lane> ofTopic = Lanes.lock(sql, new Where("topic = ?", topic));
            if (at.kind() == Endpoint.Kind.RECEIVER) {
                return removeReceiver(sql, topic, at, actor);
            }
            List<Node> running = Nodes.running(sql, topic);
            Lane unused = find(sql, topic, at).stream()
                    .filter(lane -> !Node.isInUse(lane, ofTopic, running))
                    .findFirst()
                    .orElseThrow(() -> inUse(topic, at));
            return Change.betweenTurns(sql, unused, lane -> {
                Waiting waiting = waiting(sql, lane, Long.MAX_VALUE);
                long events =
                        waiting.events() + HeldRows.resolve(sql, State.DISCARDED, " WHERE lane_id = ?", lane.id());
                Lanes.skip(sql, lane, waiting.through(), State.DISCARDED);
                AuditTrail.add(
                        sql,
                        actor,
                        "remove",
                        Subject.eventsOf(topic, null, events).at(at));
                sql.update("DELETE FROM outbox_type WHERE lane_id = ?", lane.id());
                Lanes.reset(sql, lane.id(), new Assignments().set("state = 'ENDED'"));
                return events;
            });
        });
    }

    /** A receiver has a row for each source that it has had. */
    private static Change removeReceiver(Sql sql, String topic, Endpoint at, Actor actor) throws SQLException {
        List<Node> running = Nodes.running(sql, topic);
        List<Long> unused = receivers(sql, topic, at).stream()
                .filter(receiver -> running.stream().noneMatch(node -> node.declares(receiver)))
                .map(ReceiverState::id)
                .toList();
        if (unused.isEmpty()) {
            throw inUse(topic, at);
        }
        if (sql.update("DELETE FROM outbox_receiver WHERE id = ANY (?) AND " + Lease.FREE, Sql.longs(unused)) == 0) {
            return new Change.Busy();
        }
        AuditTrail.add(sql, actor, "remove", Subject.eventsOf(topic, null, 0).at(at));
        return new Change.Done(0);
    }

    public static Refusal inUse(String topic, Endpoint at) {
        return new Refusal(
                Refusal.Kind.WRONG_STATE,
                "The %s of the topic %s is in use. Take it out of its application first; if that is gone, the lane can be removed once it has had work for 30 s"
                        .formatted(Text.line(at.toString(), 300), topic));
    }

    private static List<ReceiverState> receivers(Sql sql, String topic, Endpoint at) throws SQLException {
        return required(ReceiverState.where(sql, new Where("topic = ? AND name = ?", topic, at.name())), topic, at);
    }

    /** Those in use come first. */
    static List<Lane> find(Sql sql, String topic, @Nullable Endpoint at) throws SQLException {
        List<Lane> lanes = Lanes.listed(sql, topic, at).stream()
                .filter(lane -> at != null || lane.is(Lane.Kind.DESTINATION))
                .sorted(Comparator.comparing(Lane::stage))
                .toList();
        return at == null ? lanes : required(lanes, topic, at);
    }

    private static <T> List<T> required(List<T> found, String topic, Endpoint at) {
        if (found.isEmpty()) {
            throw new Refusal(
                    Refusal.Kind.NOT_FOUND, "The topic " + topic + " has no " + Text.line(at.toString(), 300));
        }
        return found;
    }

    /** Nothing waits at a receiver, or for a topic that has had no event. */
    private static Optional<Lane> one(Sql sql, String topic, @Nullable Endpoint at) throws SQLException {
        if (at != null && at.kind() == Endpoint.Kind.RECEIVER) {
            receivers(sql, topic, at);
            return Optional.empty();
        }
        List<Lane> lanes = find(sql, topic, at);
        if (at == null && lanes.stream().filter(Lane::isActive).count() > 1) {
            throw new Refusal(Refusal.Kind.WRONG_STATE, "The topic " + topic + " has several destinations; name one");
        }
        return lanes.stream().findFirst();
    }
}
