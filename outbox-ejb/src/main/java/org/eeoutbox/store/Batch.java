package org.eeoutbox.store;

import java.util.List;

/** Events of one topic in position order: either the next after the cursor, or ones that have a held row. */
public record Batch(boolean fromHeld, List<Entry> entries) {
    /** What an event costs in memory beside its content, as a number of payload bytes. */
    private static final int EACH_EVENT = 256;

    /** Its share of the {@link Memory}. */
    public long weight() {
        return entries.stream().mapToLong(entry -> entry.size() + EACH_EVENT).sum();
    }
}
