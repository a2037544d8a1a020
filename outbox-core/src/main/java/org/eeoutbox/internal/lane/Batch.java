package org.eeoutbox.internal.lane;

import java.util.List;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.node.Memory;

/**
 * Events of one topic, in position order.
 *
 * @param checked by position, those that have passed the rules of a destination already
 */
public record Batch(List<Entry> entries, Map<Long, Envelope> checked) {
    /** What an event costs in memory beside its content, as a number of payload bytes. */
    private static final int EACH_EVENT = 256;

    public Batch(List<Entry> entries) {
        this(entries, Map.of());
    }

    /** Its share of the {@link Memory}. */
    public long weight() {
        return entries.stream().mapToLong(entry -> entry.size() + EACH_EVENT).sum();
    }

    /** The last event's position, or 0. */
    public long last() {
        return entries.isEmpty() ? 0 : entries.get(entries.size() - 1).position();
    }
}
