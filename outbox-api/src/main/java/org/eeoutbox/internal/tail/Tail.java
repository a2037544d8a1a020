package org.eeoutbox.internal.tail;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The rows of a source in commit order, for one thread. After an exception it is closed. */
public interface Tail {
    /** Returns null if no row comes within this time, which may be zero. */
    @Nullable
    CapturedRow next(Duration wait) throws Exception;

    /** Where to go on so that no row so far comes again, and none after them is missed. */
    String position();

    /** Whether the source has begun to deliver, be it only a sign of life. */
    boolean hasAnswered();

    /** Every row so far is in the log, and so is the position. */
    void acknowledge() throws Exception;

    /** Asked every few seconds. Throws if rows could be missed where {@link #next} would not notice. */
    void inspect() throws Exception;

    /** Another thread may call it. */
    void close();
}
