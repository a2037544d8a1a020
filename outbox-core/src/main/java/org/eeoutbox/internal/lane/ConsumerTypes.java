package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;

/** The types that a consumer takes or used to take, and how many events of other types it has passed over. */
public final class ConsumerTypes {
    /** Stands for every type. */
    public static final String ALL = "";

    /** A lane counts this many types by name, and further ones under {@link #ALL}. */
    private static final int MAX_COUNTED = 1000;

    // An offer stays until its node is forgotten, which is the grace for a restart.
    private static final String KNOWN = """
            SELECT o.event_type, 'ANOTHER_NODE' FROM outbox_offer o JOIN outbox_node n ON n.id = o.node_id
             WHERE o.topic = ? AND o.kind = 'CONSUMER' AND o.target = ? AND n.relays
            UNION ALL
            SELECT event_type, CASE WHEN taken THEN 'GONE' ELSE 'NEVER' END FROM outbox_type
             WHERE lane_id = ? AND event_type = ANY (?)""";
    private static final String ADD = "INSERT INTO outbox_type (lane_id, event_type) VALUES (?, ?)";
    private static final String ONE = " WHERE lane_id = ? AND event_type = ?";

    /** Who has a handler for a type. */
    enum Taker {
        THIS_NODE,
        ANOTHER_NODE,
        /** A release that has stopped. */
        GONE,
        /** No release, or an operator has dismissed the type. */
        NEVER
    }

    private ConsumerTypes() {}

    /** For types that this node has no handler for. */
    static Map<String, Taker> takers(Sql sql, Lane lane, Set<String> types) throws SQLException {
        var known = new HashMap<String, Taker>();
        sql.each(
                KNOWN,
                row -> known.merge(
                        row.getString(1),
                        Taker.valueOf(row.getString(2)),
                        (one, other) -> one == Taker.ANOTHER_NODE ? one : other),
                lane.topic(),
                lane.target(),
                lane.id(),
                Sql.texts(Stream.concat(types.stream(), Stream.of(ALL)).toList()));
        Taker ofAll = known.getOrDefault(ALL, Taker.NEVER);
        return types.stream()
                .collect(Collectors.toMap(
                        type -> type, type -> ofAll == Taker.ANOTHER_NODE ? ofAll : known.getOrDefault(type, ofAll)));
    }

    static void countIgnored(Sql sql, Dialect dialect, Lane lane, Map<String, Long> byType) throws SQLException {
        String count = "UPDATE outbox_type SET ignored = ignored + ?" + ONE;
        for (var events : new TreeMap<>(byType).entrySet()) {
            if (sql.update(count, events.getValue(), lane.id(), events.getKey()) == 0) {
                boolean full =
                        sql.number("SELECT COUNT(*) FROM outbox_type WHERE lane_id = ?", lane.id()) >= MAX_COUNTED;
                String type = full ? ALL : events.getKey();
                dialect.insertIfAbsent(sql, ADD, lane.id(), type);
                sql.update(count, events.getValue(), lane.id(), type);
            }
        }
    }

    /** For each lane that has any, whether each of its types is taken. */
    public static Map<Long, Map<String, Boolean>> taken(Sql sql, List<Lane> lanes) throws SQLException {
        var all = new HashMap<Long, Map<String, Boolean>>();
        sql.each(
                "SELECT lane_id, event_type, taken FROM outbox_type WHERE lane_id = ANY (?)",
                row -> all.computeIfAbsent(row.getLong(1), lane -> new HashMap<>())
                        .put(row.getString(2), row.getBoolean(3)),
                Sql.longs(lanes.stream().map(Lane::id).toList()));
        return all;
    }

    /** Says whether events of a type are missed, should no node take them. The caller holds the lane's lock. */
    public static void setTaken(Sql sql, Dialect dialect, long lane, String type, boolean taken) throws SQLException {
        dialect.insertIfAbsent(sql, ADD, lane, type);
        sql.update("UPDATE outbox_type SET taken = ?" + ONE, taken, lane, type);
    }
}
