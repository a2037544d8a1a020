package org.eeoutbox.internal.relay;

import java.util.ArrayList;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.eeoutbox.status.Duty;

/** Runs a step on one thread at a time: once after any number of requests, and again while it returns true. */
final class Job {
    private final Executor threads;
    private final Outage outage;
    private final Duty duty;
    private final Step step;
    private boolean requested;
    private boolean running;
    private boolean stopped;

    interface Step {
        /** What it gives the executor runs on the same thread, once the job is free for its next step. */
        boolean run(Executor afterwards);
    }

    Job(Executor threads, Outage outage, Duty duty, BooleanSupplier step) {
        this(threads, outage, duty, (Executor afterwards) -> step.getAsBoolean());
    }

    Job(Executor threads, Outage outage, Duty duty, Step step) {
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
        var afterwards = new ArrayList<Runnable>();
        boolean again = false;
        try {
            synchronized (this) {
                requested = false;
            }
            again = outage.watch(duty, () -> step.run(afterwards::add), false);
        } finally {
            try {
                finished(again);
            } finally {
                afterwards.forEach(Runnable::run);
            }
        }
    }

    private synchronized void finished(boolean again) {
        running = false;
        if (again || requested) {
            request();
        }
    }

    synchronized void stop() {
        stopped = true;
    }

    synchronized boolean isRunning() {
        return running;
    }
}
