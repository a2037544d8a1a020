package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/** Reads, adds and changes the rows of lanes. {@link LaneLeases} has the writes of a turn. */
public final class Lanes {
    /** A condition for the lanes {@code l} that are {@link Lane#isListed}. */
    public static final String LISTED = "l.kind <> 'RESEND' AND l.state <> 'ENDED'";

    /** A condition for the rows of {@code outbox_log g} after the cursor that {@code outbox_lane l} has yet to deliver. */
    public static final String WAITING = """
            g.replaces IS NULL AND (g.origin IS NULL OR l.kind = 'CONSUMER')
            AND (g.log_position > l.rewound_through OR (SELECT 1 FROM outbox_inbox i
                  WHERE i.event_id = CAST(g.event_id AS VARCHAR) AND i.consumer = l.target) IS NULL)""";

    private static final String ADD = "INSERT INTO outbox_lane (" + RouteColumns.NAMES
            + ", kind, topic, target, start_position, cursor_position, turned_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP)";

    private Lanes() {}

    /** Oldest first. */
    public static List<Lane> where(Sql sql, Where which) throws SQLException {
        return read(sql, which, "");
    }

    /** Waits for their turns to be recorded, and keeps further ones from that until the transaction ends. */
    public static List<Lane> lock(Sql sql, Where which) throws SQLException {
        return read(sql, which, " ORDER BY id FOR UPDATE");
    }

    private static List<Lane> read(Sql sql, Where which, String ending) throws SQLException {
        List<Lane> lanes = sql.list("SELECT * FROM outbox_lane l WHERE " + which + ending, Lane::of, which.values());
        lanes.sort(Comparator.comparingLong(Lane::id));
        return lanes;
    }

    public static List<Lane> ofTopic(Sql sql, String topic) throws SQLException {
        return where(sql, new Where("topic = ?", topic));
    }

    public static Map<Long, Lane> byId(Sql sql, Collection<Long> ids) throws SQLException {
        return where(sql, new Where("id = ANY (?)", Sql.longs(ids))).stream()
                .collect(Collectors.toMap(Lane::id, lane -> lane));
    }

    /** The listed lanes of a topic and an endpoint, either of which may be left open. */
    public static List<Lane> listed(Sql sql, @Nullable String topic, @Nullable Endpoint at) throws SQLException {
        Where which = new Where(LISTED)
                .ifGiven("topic = ?", topic)
                .ifGiven("(target = ? OR qualified)", at == null ? null : at.name());
        return where(sql, which).stream()
                .filter(lane -> at == null || lane.endpoint().equals(at))
                .toList();
    }

    /** Adds a lane that gets the events after a position. The caller holds a lock that keeps others from adding the same. */
    public static long add(Sql sql, Lane.Kind kind, String topic, String target, @Nullable Route route, long after)
            throws SQLException {
        return sql.insert(ADD, RouteColumns.values(route, kind.name(), topic, target, after, after));
    }

    public static void update(Sql sql, long id, Assignments changes) throws SQLException {
        var row = new Where("id = ?", id);
        sql.update("UPDATE outbox_lane SET " + changes + " WHERE " + row, changes.values(row));
    }

    /** Changes a lane between its turns. A node that has read it before, or has overslept its lease, cannot go on from that. */
    public static void reset(Sql sql, long id, Assignments changes) throws SQLException {
        update(
                sql,
                id,
                Stall.cleared(changes).set("token = NULL, revision = revision + 1, turned_at = CURRENT_TIMESTAMP"));
    }

    /** Moves the cursor past the events up to a position, without delivering them. */
    public static void skip(Sql sql, Lane lane, long through, State outcome) throws SQLException {
        if (through > lane.cursor()) {
            reset(sql, lane.id(), new Assignments().set("cursor_position = ?", through));
            Passes.add(sql, lane.id(), through, new Passes.Pass(sql.time(), outcome));
        }
    }
}
