package org.eeoutbox.internal.lane;

import java.util.Optional;

/** Decides what becomes of an event that is to blame. */
public interface Blame {
    /** Without an outcome, the lane stalls at that event. No further attempt would help one that is hopeless. */
    Optional<Outcome> of(Entry entry, Throwable error, boolean hopeless);
}
