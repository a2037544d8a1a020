package org.eeoutbox.internal.log;

import java.time.Instant;
import java.util.List;
import org.eeoutbox.internal.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/**
 * A row of the log.
 *
 * @param size of payload and headers, in bytes
 * @param time when it was published
 * @param replaces the position of the event that it corrects
 * @param origin the receiver that took it in, or the one lane that a correction is for
 */
public record Logged(
        long position,
        int size,
        Instant time,
        @Nullable Long replaces,
        @Nullable String origin,
        boolean erased,
        RawEvent event) {
    public static long sizeOf(List<Logged> rows) {
        return rows.stream().mapToLong(Logged::size).sum();
    }
}
