package org.eeoutbox.internal.relay;

import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.eeoutbox.status.Duty;

/** Runs a step on one thread at a time: once after any number of requests, and again while it returns true. */
final class Job {
    private final Executor threads;
    private final Outage outage;
    private final Duty duty;
    private final BooleanSupplier step;
    private boolean requested;
    private boolean running;
    private boolean stopped;

    Job(Executor threads, Outage outage, Duty duty, BooleanSupplier step) {
        this.threads = threads;
        this.outage = outage;
        this.duty = duty;
        this.step = step;
    }

    synchronized void request() {
        requested = true;
        if (!running && !stopped) {
            threads.execute(this::run);
            running = true;
        }
    }

    private void run() {
        boolean again = false;
        try {
            synchronized (this) {
                requested = false;
            }
            again = outage.watch(duty, step::getAsBoolean, false);
        } finally {
            synchronized (this) {
                running = false;
                if (again || requested) {
                    request();
                }
            }
        }
    }

    synchronized void stop() {
        stopped = true;
    }

    synchronized boolean isRunning() {
        return running;
    }
}
