package org.eeoutbox.internal.lane;

import java.util.List;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.node.Memory;

/**
 * Events of one topic, in position order.
 *
 * @param fromHeld whether they have held rows, and so lie behind the cursor
 * @param through where the cursor goes once each of them has an outcome
 * @param checked by position, those that have passed the rules of a destination already
 */
public record Batch(List<Entry> entries, boolean fromHeld, long through, Map<Long, Envelope> checked) {
    static final Batch EMPTY = ofLog(List.of());

    /** What an event costs in memory beside its content, as a number of payload bytes. */
    private static final int EACH_EVENT = 256;

    public static Batch ofLog(List<Entry> entries) {
        return ofLog(
                entries, entries.isEmpty() ? 0 : entries.get(entries.size() - 1).position());
    }

    public static Batch ofLog(List<Entry> entries, long through) {
        return new Batch(entries, false, through, Map.of());
    }

    public static Batch ofHeld(List<Entry> entries) {
        return new Batch(entries, true, 0, Map.of());
    }

    /** Its share of the {@link Memory}. */
    public long weight() {
        return entries.stream().mapToLong(entry -> entry.size() + EACH_EVENT).sum();
    }

    /** Where its lane's cursor stands after a turn. */
    public long cursorAfter(Lane lane, Settlement turn) {
        List<Outcome> outcomes = turn.outcomes();
        if (outcomes.size() == entries.size() && turn.stall() == null) {
            return Math.max(lane.cursor(), through);
        }
        return fromHeld || outcomes.isEmpty()
                ? lane.cursor()
                : outcomes.get(outcomes.size() - 1).entry().position();
    }
}
