package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.eeoutbox.internal.log.Restores;

/** Has the database checked for a restore before the first move that could follow one. */
final class RestoreWatch {
    private static final Logger LOG = System.getLogger(RestoreWatch.class.getName());

    private final Restores restores;
    private final AtomicBoolean unsure = new AtomicBoolean(true);
    private final AtomicLong highestHead = new AtomicLong();

    private final Runnable afterCheck;

    /** The callback puts back what a restore, or emptying the tables, may have taken. */
    RestoreWatch(Restores restores, Runnable afterCheck) {
        this.restores = restores;
        this.afterCheck = afterCheck;
    }

    /** Runs a step. If it fails, the database may have been away. */
    <T> T around(Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            unsure.set(true);
            throw e;
        }
    }

    /** Notes the head of a tick, and returns whether a check is due. */
    boolean saw(long head) {
        if (head < highestHead.getAndAccumulate(head, Math::max)) {
            unsure.set(true);
        }
        return unsure.get();
    }

    /** Comes before anything is appended to the log. */
    synchronized void checkIfDue() {
        if (unsure.getAndSet(false)) {
            around(this::check);
        }
    }

    private boolean check() {
        restores.check(highestHead.get())
                .ifPresent(gap -> LOG.log(
                        Level.WARNING,
                        "The database has been restored, copied or emptied. So that no position is used twice, the log goes on after %s instead of %s"
                                .formatted(gap.resumesAfter(), gap.lastKept())));
        afterCheck.run();
        return true;
    }
}
