package org.eeoutbox.internal.ejb;

import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells when the server has finished deploying the application.
 *
 * <p>Payara starts timers before that, and closes the application's jars as its last step. A class that is being loaded just
 * then fails, and stays failed. No API announces the end, so this watches the thread that is deploying.
 */
final class Deployment {
    private static final String STARTS_MODULES = "org.glassfish.internal.data.ApplicationInfo";

    /** The thread may have gone on to another application, and be stuck in that. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private final long start = System.nanoTime();
    private volatile @Nullable Thread deployer = Thread.currentThread();

    boolean hasEnded() {
        Thread thread = deployer;
        if (thread != null
                && System.nanoTime() - start < LONGEST_WAIT.toNanos()
                && Stream.of(thread.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(STARTS_MODULES))) {
            return false;
        }
        deployer = null;
        return true;
    }
}
