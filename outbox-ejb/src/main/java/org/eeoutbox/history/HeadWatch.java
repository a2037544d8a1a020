package org.eeoutbox.history;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.eeoutbox.relay.Clock;
import org.eeoutbox.store.Log;

/** Waits for the log to grow, on one thread for all readers, and only while there are any. */
public final class HeadWatch {
    private static final Logger LOG = System.getLogger(HeadWatch.class.getName());
    private static final int MAX_WAITERS = 10_000;
    private static final Duration STEP = Duration.ofMillis(25);

    /** How soon another node's move is noticed. */
    private static final Duration POLL = Duration.ofMillis(250);

    private final Log log;
    private final Executor threads;
    private final List<Waiter> waiters = new ArrayList<>();
    private volatile boolean moved;
    private boolean running;
    private boolean closed;

    private record Waiter(long head, long deadline, Runnable wake) {}

    HeadWatch(Log log, Executor threads) {
        this.log = log;
        this.threads = threads;
    }

    /**
     * Calls back once the head is past a position, or at the deadline. Returns false if it cannot wait.
     *
     * @param deadline as {@link System#nanoTime} has it
     * @param wake must not block
     */
    public synchronized boolean await(long head, long deadline, Runnable wake) {
        if (closed || waiters.size() >= MAX_WAITERS) {
            return false;
        }
        if (!running) {
            threads.execute(this::run);
            running = true;
        }
        return waiters.add(new Waiter(head, deadline, wake));
    }

    /** This node may have moved events. */
    public void poke() {
        moved = true;
    }

    private void run() {
        long head = 0;
        long polledAt = System.nanoTime();
        for (boolean more = true; more; more = wake(head)) {
            Clock.SYSTEM.sleep(STEP);
            if (moved || Clock.SYSTEM.hasPassed(POLL, polledAt)) {
                moved = false;
                try {
                    head = log.head();
                } catch (RuntimeException e) {
                    // Each reader then meets the failure itself, and is told.
                    head = Long.MAX_VALUE;
                }
                polledAt = System.nanoTime();
            }
        }
    }

    /** Returns whether any reader is still waiting. */
    private boolean wake(long head) {
        var due = new ArrayList<Waiter>();
        boolean more;
        synchronized (this) {
            long now = System.nanoTime();
            waiters.removeIf(
                    waiter -> (closed || head > waiter.head() || now - waiter.deadline() >= 0) && due.add(waiter));
            running = !waiters.isEmpty();
            more = running;
        }
        for (Waiter waiter : due) {
            try {
                waiter.wake().run();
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
