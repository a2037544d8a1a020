package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.transport.Link;
import org.jspecify.annotations.Nullable;

/** Lets another thread see that a turn hangs, as it can on memory, a converter or the broker, and end a send at its deadline. */
public final class Watchdog {
    private static final Duration HANGING_AFTER = Duration.ofMillis(250);

    private final Clock clock;
    private final Executor threads;
    private final Runnable onHanging;
    private volatile @Nullable Sending sending;
    private volatile boolean waiting;
    private volatile long progressAt;

    private record Sending(Link link, Deadline deadline, boolean stalled, AtomicBoolean aborted) {}

    /** The listener hears of a send that is expected to hang, since its lane is stalled. */
    public Watchdog(Clock clock, Executor threads, Runnable onHanging) {
        this.clock = clock;
        this.threads = threads;
        this.onHanging = onHanging;
    }

    /** Runs a step that may wait for something slow. */
    <T> T whileWaiting(Supplier<T> step) {
        return during(true, step);
    }

    /** With false, runs a part of such a step that holds a connection to the database, and so keeps its worker's place. */
    <T> T during(boolean waits, Supplier<T> step) {
        progress();
        waiting = waits;
        try {
            return step.get();
        } finally {
            progress();
            waiting = !waits;
        }
    }

    void progress() {
        progressAt = clock.nanos();
    }

    Settlement watch(Link link, Deadline deadline, boolean stalled, Supplier<Settlement> send) {
        progress();
        sending = new Sending(link, deadline, stalled, new AtomicBoolean());
        try {
            if (stalled) {
                onHanging.run();
            }
            return send.get();
        } finally {
            sending = null;
        }
    }

    /** Whether the turn is waiting for something slow, or for a broker that was unavailable last time. */
    public boolean isHanging() {
        Sending now = sending;
        return (now != null && now.stalled())
                || ((now != null || waiting) && clock.hasPassed(HANGING_AFTER, progressAt));
    }

    /** Cuts the connection. An interrupt would do too, but it can close an embedded H2. */
    public void abortIfOverdue() {
        Sending now = sending;
        if (now != null && now.deadline().hasPassed() && now.aborted().compareAndSet(false, true)) {
            // Cutting a connection can block, and the tick must not.
            threads.execute(now.link()::abort);
        }
    }
}
