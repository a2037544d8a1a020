package org.eeoutbox.internal.lane;

import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.jspecify.annotations.Nullable;

/** A cursor in one topic's events, with a destination, as it stood when it was found due. */
public interface Lane {
    LaneName name();

    Route route();

    /** The types that a node needs handlers for, to take a consumer's lane. Null for all. */
    default @Nullable Set<String> types() {
        return null;
    }

    default boolean isResend() {
        return false;
    }

    /** The most events to send at once, if that has been lowered. */
    int batchLimit();

    /** How many turns in a row have ended in a stall. */
    int stalls();

    /** Makes its duplicate ids differ from those of the topic's own lane, for which it is empty. */
    String idSuffix();

    /** Decides what becomes of an event that is to blame. Without an outcome, the lane stalls at that event. */
    Optional<Outcome> blame(Outcome.Failed failure, boolean malformed);
}
