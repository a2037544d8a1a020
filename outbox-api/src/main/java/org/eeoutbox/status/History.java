package org.eeoutbox.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How far the log reaches.
 *
 * @param earliest the position from which nothing has been removed
 * @param since when the first event from there on was logged; null if there is none
 * @param head the last position
 * @param archived the last position that has been written to an archive
 */
public record History(long earliest, @Nullable Instant since, long head, long archived) {}
