package org.eeoutbox.internal.receive;

import java.sql.SQLException;
import java.time.Duration;
import org.eeoutbox.internal.jdbc.Sql;
import org.jspecify.annotations.Nullable;

/** An open way into the log, for one thread. After an exception it is closed. */
public interface SourceReader {
    /** How a node opens one. */
    interface Opener {
        /** Whether this node may receive. */
        default boolean isUsable() {
            return true;
        }

        SourceReader open(@Nullable String position) throws Exception;
    }

    /** The next message is more than the log can hold, and stays on its source. */
    final class Oversized extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** Returns null if nothing comes within this time, which may be zero. */
    @Nullable
    Received next(Duration wait) throws Exception;

    /** Where to go on after the last message that was returned, for a source that does not keep track of that. */
    @Nullable
    String position();

    /** Whether the source is known to work, once {@link #next} has returned. */
    default boolean hasAnswered() {
        return true;
    }

    /** Runs in the transaction that appends what was returned since the last one. */
    default void onAppend(Sql sql) throws SQLException {}

    /** Every message so far is in the log. */
    default void acknowledge() throws Exception {}

    /** Asked every few seconds. Throws if the source is gone. */
    default void inspect() throws Exception {}

    /** Another thread may call it. */
    default void close() {}
}
