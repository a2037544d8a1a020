package org.eeoutbox.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A range of a topic that is being sent again, or was.
 *
 * @param destination as {@code queue:name} or {@code topic:name}
 * @param position the last that it has dealt with
 * @param skipped events that were held, discarded, erased or malformed
 * @param error why its last attempt failed; a running one is tried again
 */
public record Resend(
        long id,
        String topic,
        String destination,
        long from,
        long to,
        long position,
        long sent,
        long skipped,
        Stage state,
        @Nullable String error,
        String operator,
        Instant startedAt) {

    public enum Stage {
        RUNNING,
        DONE,
        CANCELLED,
        /** Retention removed events before it reached them. */
        FAILED
    }

    public int percent() {
        return state == Stage.DONE ? 100 : (int) (100 * (position - from + 1) / (to - from + 1));
    }
}
