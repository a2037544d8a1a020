package org.eeoutbox.internal.control;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.Passes;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/** Has a consumer get earlier events that it has not applied. */
public final class Rewinds {
    private final Database database;

    public Rewinds(Database database) {
        this.database = database;
    }

    /** The position after which a rewind would have the consumer go on. Throws if that is no step back. */
    public long rewindsTo(String topic, String consumer, LogRange.@Nullable Bound from) {
        return database.transaction(sql -> {
            long after = Log.after(sql, topic, true, from);
            return requireBack(sql, find(sql, topic, consumer).filter(Lane::isListed), after);
        });
    }

    /** The consumer need not have been deployed yet. */
    public Change rewind(String topic, String consumer, LogRange.@Nullable Bound from, Actor actor) {
        return database.transaction(sql -> {
            long after = Log.after(sql, topic, true, from);
            return Change.betweenTurns(sql, findOrAdd(sql, topic, consumer), lane -> {
                rewind(sql, lane, requireBack(sql, Optional.of(lane).filter(Lane::isListed), after));
                AuditTrail.add(
                        sql,
                        actor,
                        "rewind",
                        Subject.described(topic, "consumer %s: from position %s".formatted(consumer, after + 1)));
                return 0;
            });
        });
    }

    private void rewind(Sql sql, Lane lane, long after) throws SQLException {
        // A lane that has ended may stand before the position.
        Lanes.skip(sql, lane, after, State.LOGGED);
        Optional<Passes.Pass> lastKept = new Passes(sql, database.dialect(), lane.id(), List.of(after)).of(after);
        sql.update("DELETE FROM outbox_resolved WHERE lane_id = ? AND log_position > ?", lane.id(), after);
        sql.update("DELETE FROM outbox_held WHERE lane_id = ? AND log_position > ?", lane.id(), after);
        sql.update("DELETE FROM outbox_passed WHERE lane_id = ? AND log_position >= ?", lane.id(), after);
        if (lastKept.isPresent()) {
            Passes.add(sql, lane.id(), after, lastKept.get());
        }
        Lanes.reset(
                sql,
                lane.id(),
                new Assignments()
                        .set("cursor_position = ?, start_position = ?", after, Math.min(lane.start(), after))
                        .set("rewound_through = ?", Math.max(lane.rewoundThrough(), lane.cursor()))
                        .set("state = ?", (lane.isActive() ? Lane.Stage.ACTIVE : Lane.Stage.LEFT_OVER).name()));
    }

    private static long requireBack(Sql sql, Optional<Lane> lane, long after) throws SQLException {
        long stands = lane.isPresent() ? lane.get().cursor() : Head.read(sql);
        if (after > stands) {
            throw new Refusal(
                    Refusal.Kind.WRONG_STATE,
                    "That is ahead of the consumer, which stands at position " + stands
                            + ". A rewind never skips events");
        }
        return after;
    }

    private static Optional<Lane> find(Sql sql, String topic, String consumer) throws SQLException {
        return Lanes.where(sql, new Where("topic = ? AND kind = 'CONSUMER' AND target = ?", topic, consumer)).stream()
                .findAny();
    }

    /** A lane that no node has declared is left over until one does. */
    private static Lane findOrAdd(Sql sql, String topic, String consumer) throws SQLException {
        if (find(sql, topic, consumer).isEmpty()) {
            long head = Head.lock(sql);
            if (find(sql, topic, consumer).isEmpty()) {
                long lane = Lanes.add(sql, Lane.Kind.CONSUMER, topic, consumer, null, head);
                Lanes.update(sql, lane, new Assignments().set("state = 'LEFT_OVER'"));
            }
        }
        return find(sql, topic, consumer).orElseThrow();
    }
}
