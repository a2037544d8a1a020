package org.eeoutbox.store;

import java.time.Instant;
import org.eeoutbox.rules.RawEvent;

/**
 * An event in a batch.
 *
 * @param position its place in its key's order
 * @param contentPosition the log row that is sent: another than {@code position} after a replace
 * @param attempts how much of its retry budget is spent
 */
public record Entry(long position, long contentPosition, Instant time, int attempts, Kind kind, RawEvent event) {

    public Entry as(Kind other) {
        return new Entry(position, contentPosition, time, attempts, other, event);
    }

    public enum Kind {
        SEND,
        /** An earlier event of its key is unresolved. */
        BEHIND,
        /** It was discarded or erased, or it is a correction that is sent in another's place. */
        SKIP
    }
}
