package org.eeoutbox.internal.lane;

import java.time.Instant;
import org.eeoutbox.internal.rules.RawEvent;

/**
 * An event in a batch.
 *
 * @param position its place in its key's order
 * @param contentPosition the log row that is sent: another than {@code position} after a replace
 * @param stamp when its content came to be, in microseconds; a restore cannot give the same to other content
 * @param size of payload and headers, in bytes
 * @param attempts how much of its retry budget is spent
 */
public record Entry(
        long position,
        long contentPosition,
        Instant time,
        long stamp,
        int size,
        int attempts,
        Kind kind,
        boolean received,
        RawEvent event) {

    public Entry as(Kind other) {
        return new Entry(position, contentPosition, time, stamp, size, attempts, other, received, event);
    }

    public enum Kind {
        SEND,
        /** An earlier event of its key is unresolved. */
        BEHIND,
        /** Its consumer has no handler for its type. It still waits for its key, since it may have a held row. */
        UNWANTED,
        /** It was discarded or erased, or it is a correction that is sent in another's place. */
        SKIP
    }
}
