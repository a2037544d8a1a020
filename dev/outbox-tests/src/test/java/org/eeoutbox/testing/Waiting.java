package org.eeoutbox.testing;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Tests wait on conditions. The limit is generous, since it only decides how long a failure takes. */
public final class Waiting {
    private Waiting() {}

    public static void eventually(ThrowingRunnable assertion) {
        poll(Duration.ofMillis(25), assertion);
    }

    /** For a long wait in which each look reads much. */
    public static void slowly(ThrowingRunnable assertion) {
        poll(Duration.ofMillis(500), assertion);
    }

    private static void poll(Duration interval, ThrowingRunnable assertion) {
        Awaitility.await()
                .dontCatchUncaughtExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(interval)
                .atMost(Duration.ofSeconds(Long.getLong("wait.seconds", 90)))
                .untilAsserted(assertion);
    }

    /** For what must not happen, when no later event can show that it has had its chance. */
    public static void steadily(Duration time, ThrowingRunnable assertion) {
        long end = System.nanoTime() + time.toNanos();
        try {
            while (System.nanoTime() < end) {
                assertion.run();
                Thread.sleep(50);
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
