package org.eeoutbox.store;

import org.eeoutbox.config.Route;

/**
 * A topic that has something to send and is free to claim.
 *
 * @param cursor the last position that has been sent or given a held row
 * @param head the log's last position when the lane was read
 * @param logDue whether the log has events after the cursor
 * @param heldDue whether an event behind the cursor is due to be tried
 * @param batchLimit the most events to send at once, if that has been lowered
 * @param stalls how many turns in a row have found the destination unavailable
 */
public record Lane(
        String topic,
        long cursor,
        long head,
        boolean logDue,
        boolean heldDue,
        int batchLimit,
        int stalls,
        Route route) {}
