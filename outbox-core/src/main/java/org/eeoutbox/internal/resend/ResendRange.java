package org.eeoutbox.internal.resend;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.Corrections;
import org.eeoutbox.internal.lane.Entries;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.LaneHistory;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.Passes;
import org.eeoutbox.internal.log.LogScan;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.State;

/**
 * The next events of a resend.
 *
 * @param through every position up to here has been looked at
 */
record ResendRange(List<Entries.Slot> slots, long through) {
    /** Those that say most about what a resend should send come first: its own destination, and then the oldest in use. */
    static List<Lane> destinations(Sql sql, String topic, String target) throws SQLException {
        return Lanes.ofTopic(sql, topic).stream()
                .filter(lane -> lane.is(Lane.Kind.DESTINATION))
                .sorted(Comparator.comparing((Lane lane) -> !lane.target().equals(target))
                        .thenComparing(Lane::stage))
                .toList();
    }

    /**
     * An event is sent as the first destination that has dealt with it sent it, so with its correction. It is skipped if
     * that one holds it or has discarded it.
     */
    static ResendRange next(Sql sql, Dialect dialect, String topic, String target, long after, long end, int maxEvents)
            throws SQLException {
        LogScan.Found found =
                new LogScan(sql, dialect, new Scope(Set.of(topic), null, null)).scan(after, end, maxEvents);
        List<Lane> lanes = destinations(sql, topic, target);
        var slots = new TreeMap<Long, Entries.Slot>();
        sql.each(
                "SELECT log_position, size_bytes, erased_at FROM outbox_log WHERE log_position = ANY (?) AND replaces IS NULL",
                row -> slots.put(row.getLong(1), slot(row.getLong(1), row.getInt(2), row.getObject(3) != null)),
                Sql.longs(found.slots().stream().map(LogScan.Slot::position).toList()));
        var history = new LaneHistory(sql, List.copyOf(slots.keySet()));
        var decided = new HashSet<Long>();
        for (Lane lane : lanes) {
            var passes = new Passes(sql, dialect, lane.id(), after + 1, found.through());
            Map<Long, Entries.Slot> corrected = Corrections.of(sql, lane.id(), after + 1, found.through());
            slots.replaceAll((position, slot) -> history.on(lane, passes, position, false)
                    .filter(is ->
                            !slot.skipped() && decides(is, corrected.containsKey(position)) && decided.add(position))
                    .map(is -> is.hasHeldRow() || is.state() == State.DISCARDED
                            ? slot(position, slot.size(), true)
                            : corrected.getOrDefault(position, slot))
                    .orElse(slot));
        }
        return new ResendRange(List.copyOf(slots.values()), found.through());
    }

    private static boolean decides(LaneHistory.Standing is, boolean corrected) {
        return is.hasHeldRow() || corrected || is.state() == State.SENT || is.state() == State.DISCARDED;
    }

    private static Entries.Slot slot(long position, int size, boolean skipped) {
        return new Entries.Slot(position, position, size, 0, skipped);
    }
}
