package org.eeoutbox.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A connection that one thread receives on, in the order of the source. What it has not acknowledged when it is closed
 * comes again, in that order. After an exception it is closed.
 */
public interface Subscription {
    /** Returns null if no message comes within this time, which may be zero. */
    @Nullable
    Incoming next(Duration wait) throws Exception;

    /** For a source that keeps no track of its readers: where to go on after the last message. It is stored with that. */
    default @Nullable String position() {
        return null;
    }

    /** Every message so far is in the log. */
    default void acknowledge() throws Exception {}

    /** Asked every few seconds. Throws if the source is gone, where {@link #next} would not notice. */
    default DestinationReport inspect() throws Exception {
        return DestinationReport.NOTHING_KNOWN;
    }

    /** Closes it soon even if the broker is frozen. Another thread may call it. */
    void close();
}
