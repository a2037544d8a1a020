package org.eeoutbox.internal.resend;

import java.time.Instant;
import java.util.Optional;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Outcome;

/**
 * A resend that is free to claim. It has a cursor and a lease of its own, and never touches the topic's.
 *
 * @param end its last position
 * @param route the topic's, with the resend's destination
 */
public record ResendLane(
        long id, Instant startedAt, String topic, long cursor, long end, int batchLimit, int stalls, Route route)
        implements Lane {
    @Override
    public LaneName name() {
        return LaneName.own(topic);
    }

    @Override
    public boolean isResend() {
        return true;
    }

    // A restore can give a resend's number out again, but not with its time.
    @Override
    public String idSuffix() {
        return "#" + id + "." + Long.toString(startedAt.toEpochMilli(), Character.MAX_RADIX);
    }

    /** A resend parks nothing. It skips what is malformed, which was never sent either, and waits at what is rejected. */
    @Override
    public Optional<Outcome> blame(Outcome.Failed failure, boolean malformed) {
        return malformed ? Optional.of(new Outcome.Done(failure.entry().as(Entry.Kind.SKIP))) : Optional.empty();
    }
}
