package org.eeoutbox.store;

import org.eeoutbox.config.Route;

/**
 * A topic that has something to send and is free to claim.
 *
 * @param cursor the last position that has been sent or given a held row
 * @param head the log's last position when the lane was read
 * @param logDue whether the log has events after the cursor
 * @param heldDue whether an event behind the cursor is due to be tried
 * @param holds whether it has any held row
 * @param batchLimit the most events to send at once, if that has been lowered
 * @param stalls how many turns in a row have found the destination unavailable
 * @param erasures how many erasures have touched it; what was read before the last is out of date
 */
public record Lane(
        String topic,
        long cursor,
        long head,
        boolean logDue,
        boolean heldDue,
        boolean holds,
        int batchLimit,
        int stalls,
        long erasures,
        Route route) {
    public Lane limitedTo(int events) {
        return new Lane(topic, cursor, head, logDue, heldDue, holds, events, stalls, erasures, route);
    }

    /** As it will be once its cursor has passed a position. */
    public Lane after(long position) {
        return new Lane(topic, position, head, logDue, heldDue, holds, batchLimit, stalls, erasures, route);
    }
}
