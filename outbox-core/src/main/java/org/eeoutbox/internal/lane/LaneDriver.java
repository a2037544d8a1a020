package org.eeoutbox.internal.lane;

import java.util.Optional;
import org.eeoutbox.internal.node.TooLarge;

/** What differs between the kinds of lane. A {@link Turn} does the rest. */
public interface LaneDriver {
    /** Why this node cannot take the lane's turn, as a sentence without its subject. */
    Optional<String> obstacle(Lane lane);

    /** Reads the events after a position, which is the cursor unless the lane is read ahead. It is called again with more bytes if it throws {@link TooLarge}. */
    default Batch read(Batches log, DueLane due, long after, int maxEvents, long maxBytes) {
        return log.fromLog(due, after, maxEvents, maxBytes);
    }

    /** The callback may run, more than once, when the node has nothing to do for this batch but to wait. */
    Settlement deliver(Claim claim, Batch batch, Watchdog watchdog, Runnable whileWaiting);

    /** Whether a lane with more to deliver is kept from one turn to the next, and has its next batch read ahead. */
    default boolean keepsLease() {
        return false;
    }

    /** Does the part of the work on a batch that has no effects, while the batch before it is being delivered. */
    default Batch check(Batch batch) {
        return batch;
    }
}
