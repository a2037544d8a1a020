package org.eeoutbox.internal.relay;

import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Outcome;
import org.jspecify.annotations.Nullable;

/**
 * A lane that has something to send and is free to claim.
 *
 * @param cursor the last position that has been sent or given a held row
 * @param head the log's last position when the lane was read
 * @param logDue whether the log has events after the cursor
 * @param heldDue whether an event behind the cursor is due to be tried
 * @param holds whether it has any held row
 * @param batchLimit the most events to send at once, if that has been lowered
 * @param stalls how many turns in a row have found the destination unavailable
 * @param erasures how many erasures and rewinds have touched it; what was read before the last is out of date
 */
public record TopicLane(
        LaneName name,
        long cursor,
        long head,
        boolean logDue,
        boolean heldDue,
        boolean holds,
        int batchLimit,
        int stalls,
        long erasures,
        Route route,
        @Nullable Set<String> types)
        implements Lane {
    public String key() {
        return name.key();
    }

    // Artemis remembers ids for each address, and two destinations may be queues of one.
    @Override
    public String idSuffix() {
        return name.isOwn() ? "" : "#" + Integer.toUnsignedString(name.target().hashCode(), Character.MAX_RADIX);
    }

    /** It is retried and in the end parked, while other keys go on. */
    @Override
    public Optional<Outcome> blame(Outcome.Failed failure, boolean malformed) {
        return Optional.of(failure);
    }

    /** As it will be once its cursor has passed a position. */
    public TopicLane after(long position) {
        return new TopicLane(name, position, head, logDue, heldDue, holds, batchLimit, stalls, erasures, route, types);
    }
}
