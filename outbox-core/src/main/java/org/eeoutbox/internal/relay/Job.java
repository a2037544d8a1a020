package org.eeoutbox.internal.relay;

import java.util.ArrayList;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.eeoutbox.status.Duty;

/** Runs a step on one thread at a time: once after any number of requests, and again while it returns true. */
final class Job {
    private final Executor threads;
    private final DutyFailures failures;
    private final Duty duty;
    private final Step step;
    private boolean requested;
    private boolean running;
    private boolean stopped;

    interface Step {
        /** What it gives the executor runs on the same thread, once the job is free for its next step. */
        boolean run(Executor afterwards);
    }

    Job(Executor threads, DutyFailures failures, Duty duty, BooleanSupplier step) {
        this(threads, failures, duty, (Executor afterwards) -> step.getAsBoolean());
    }

    Job(Executor threads, DutyFailures failures, Duty duty, Step step) {
        this.threads = threads;
        this.failures = failures;
        this.duty = duty;
        this.step = step;
    }

    /** For a step that never goes on by itself. */
    static Job once(Executor threads, DutyFailures failures, Duty duty, Runnable step) {
        return new Job(threads, failures, duty, () -> {
            step.run();
            return false;
        });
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
            again = failures.watch(duty, () -> step.run(afterwards::add), false);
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
