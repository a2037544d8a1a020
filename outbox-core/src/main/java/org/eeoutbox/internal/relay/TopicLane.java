package org.eeoutbox.internal.relay;

import java.util.Optional;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Outcome;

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
public record TopicLane(
        String topic,
        long cursor,
        long head,
        boolean logDue,
        boolean heldDue,
        boolean holds,
        int batchLimit,
        int stalls,
        long erasures,
        Route route)
        implements Lane {
    @Override
    public String idSuffix() {
        return "";
    }

    /** It is retried and in the end parked, while other keys go on. */
    @Override
    public Optional<Outcome> blame(Outcome.Failed failure, boolean malformed) {
        return Optional.of(failure);
    }

    /** As it will be once its cursor has passed a position. */
    public TopicLane after(long position) {
        return new TopicLane(topic, position, head, logDue, heldDue, holds, batchLimit, stalls, erasures, route);
    }
}
