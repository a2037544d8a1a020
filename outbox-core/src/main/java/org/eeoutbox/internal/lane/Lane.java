package org.eeoutbox.internal.lane;

import java.util.Optional;
import org.eeoutbox.internal.config.Route;

/** A cursor in one topic's events, with a destination, as it stood when it was found due. */
public interface Lane {
    String topic();

    Route route();

    /** The most events to send at once, if that has been lowered. */
    int batchLimit();

    /** How many turns in a row have ended in a stall. */
    int stalls();

    /** Makes its duplicate ids differ from those of the topic's own lane, for which it is empty. */
    String idSuffix();

    /** Decides what becomes of an event that is to blame. Without an outcome, the lane stalls at that event. */
    Optional<Outcome> blame(Outcome.Failed failure, boolean malformed);
}
