package org.eeoutbox.internal.relay;

import java.time.Duration;
import java.util.Optional;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.node.Clock;

/**
 * Looks for events that wake no relay, as an SQL producer's, for as long as they keep coming. A notification would cost their
 * transactions a lock.
 */
final class PendingPoller {
    private static final long SOONEST_MILLIS = 25;
    private static final long LATEST_MILLIS = 200;
    private static final long GIVES_UP_MILLIS = 5000;
    /** The wait is this part of the time since the last event. */
    private static final int ONE_PART_IN = 10;

    private final Move move;
    private final Job mover;
    private final Clock clock;
    private long quietMillis;
    private long lastSeen = -1;

    PendingPoller(Move move, Job mover, Clock clock) {
        this.move = move;
        this.mover = mover;
        this.clock = clock;
    }

    /** Waits, and looks once. Returns whether to go on. */
    boolean look() {
        long wait = Math.min(LATEST_MILLIS, Math.max(SOONEST_MILLIS, quietMillis / ONE_PART_IN));
        clock.sleep(Duration.ofMillis(wait));
        Optional<Long> next = mover.isRunning() ? Optional.empty() : move.next();
        // The same event again means that the move fails, or that another node is at it. The ticks see to that.
        if (next.isPresent() && next.get() != lastSeen) {
            lastSeen = next.get();
            quietMillis = 0;
            mover.request();
            return true;
        }
        quietMillis = quietMillis + wait < GIVES_UP_MILLIS ? quietMillis + wait : 0;
        return quietMillis > 0;
    }
}
