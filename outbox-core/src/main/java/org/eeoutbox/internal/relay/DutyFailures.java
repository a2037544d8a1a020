package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Backoff;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Duty;

/** Notes which of the relay's duties fail, and keeps attempts and log lines few meanwhile. Most often the database is away. */
final class DutyFailures {
    private static final Logger LOG = System.getLogger(DutyFailures.class.getName());
    private static final Duration LOG_INTERVAL = Duration.ofMinutes(1);

    private final Troubles troubles;
    private final Backoff backoff;
    private final Clock clock;
    private final RandomGenerator random;
    private final Set<Duty> failing = EnumSet.noneOf(Duty.class);
    private int failures;
    private long failedAt;
    private Duration delay = Duration.ZERO;
    private long loggedAt;
    private boolean logged;

    DutyFailures(Troubles troubles, Backoff backoff, Clock clock, RandomGenerator random) {
        this.troubles = troubles;
        this.backoff = backoff;
        this.clock = clock;
        this.random = random;
        loggedAt = clock.nanos() - LOG_INTERVAL.toNanos();
    }

    /** Returns the step's result, or the other if it fails. */
    <T> T watch(Duty duty, Supplier<T> step, T ifFailed) {
        try {
            T result = step.get();
            passed(duty);
            return result;
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            failed(duty, e);
            return ifFailed;
        }
    }

    synchronized boolean isTimeToTry() {
        return failures == 0 || clock.hasPassed(delay, failedAt);
    }

    /** The duty has been done, or has nothing to do. */
    synchronized void passed(Duty duty) {
        failures = 0;
        if (failing.remove(duty)) {
            troubles.passed(duty);
            if (logged && failing.isEmpty()) {
                LOG.log(Level.INFO, "The relay is working again");
                logged = false;
            }
        }
    }

    private synchronized void failed(Duty duty, Throwable error) {
        failing.add(duty);
        troubles.failed(duty, error);
        // Steps that fail together count once.
        if (isTimeToTry()) {
            delay = backoff.after(++failures, random);
            failedAt = clock.nanos();
        }
        if (clock.hasPassed(LOG_INTERVAL, loggedAt)) {
            loggedAt = clock.nanos();
            logged = true;
            String message = "The relay will try again; nothing is lost. ";
            if (error instanceof OutboxException) {
                LOG.log(Level.WARNING, message + Text.line(String.valueOf(error.getMessage()), 1000));
            } else {
                LOG.log(Level.WARNING, message, error);
            }
        }
    }
}
