package org.eeoutbox.internal.feed;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import org.eeoutbox.internal.log.Growth;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.status.Scope;

/** Waits for the log to gain what a reader wants, on one thread for all readers, and only while there are any. */
public final class HeadWatch {
    private static final Logger LOG = System.getLogger(HeadWatch.class.getName());
    private static final int MAX_WAITERS = 10_000;
    private static final Duration STEP = Duration.ofMillis(25);

    /** How soon another node's move is noticed. */
    private static final Duration POLL = Duration.ofMillis(250);

    /** With more new events than this in a step, every reader looks for itself. */
    private static final int MAX_NEW_EVENTS = 20_000;

    private final Log log;
    private final Executor threads;
    private final List<Waiter> waiters = new ArrayList<>();
    private volatile boolean moved;
    private boolean running;
    private boolean closed;

    private static final class Waiter {
        private final Scope scope;
        private final long deadline;
        private final Runnable wake;
        /** Nothing up to here is for it. */
        private long through;

        Waiter(Scope scope, long through, long deadline, Runnable wake) {
            this.scope = scope;
            this.through = through;
            this.deadline = deadline;
            this.wake = wake;
        }

        /** One that has only just come may stand before what the watch has looked at. */
        boolean isConcerned(long from, Growth growth) {
            boolean concerned = through < from || growth.concerns(scope);
            through = Math.max(through, growth.head());
            return concerned;
        }
    }

    HeadWatch(Log log, Executor threads) {
        this.log = log;
        this.threads = threads;
    }

    /**
     * Calls back once the log may have an event of the scope after a position, or at the deadline. Returns false if it cannot wait.
     *
     * @param deadline as {@link System#nanoTime} has it
     * @param wake must not block
     */
    public synchronized boolean await(Scope scope, long head, long deadline, Runnable wake) {
        if (closed || waiters.size() >= MAX_WAITERS) {
            return false;
        }
        if (!running) {
            threads.execute(() -> run(head));
            running = true;
        }
        return waiters.add(new Waiter(scope, head, deadline, wake));
    }

    /** This node may have moved events. */
    public void poke() {
        moved = true;
    }

    private void run(long start) {
        long seen = start;
        long polledAt = System.nanoTime();
        for (boolean more = true; more; ) {
            Clock.SYSTEM.sleep(STEP);
            Predicate<Waiter> concerned = waiter -> false;
            if (moved || Clock.SYSTEM.hasPassed(POLL, polledAt)) {
                moved = false;
                try {
                    long from = seen;
                    long head = log.head();
                    Optional<Growth> growth =
                            head == from ? Optional.of(new Growth(head, Set.of())) : log.growth(from, MAX_NEW_EVENTS);
                    seen = growth.map(Growth::head).orElse(head);
                    concerned = growth.isEmpty() ? waiter -> true : waiter -> waiter.isConcerned(from, growth.get());
                } catch (RuntimeException e) {
                    // Each reader then meets the failure itself, and is told.
                    concerned = waiter -> true;
                }
                polledAt = System.nanoTime();
            }
            more = wake(concerned);
        }
    }

    /** Returns whether any reader is still waiting. */
    private boolean wake(Predicate<Waiter> concerned) {
        var due = new ArrayList<Waiter>();
        boolean more;
        synchronized (this) {
            long now = System.nanoTime();
            waiters.removeIf(
                    waiter -> (closed || concerned.test(waiter) || now - waiter.deadline >= 0) && due.add(waiter));
            running = !waiters.isEmpty();
            more = running;
        }
        for (Waiter waiter : due) {
            try {
                waiter.wake.run();
            } catch (RuntimeException e) {
                LOG.log(Level.DEBUG, "A reader of the feed has left", e);
            }
        }
        return more;
    }

    public synchronized void close() {
        closed = true;
    }
}
