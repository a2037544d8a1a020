package org.eeoutbox.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.rules.Text;
import org.eeoutbox.status.Duty;

/** Notes which of the relay's duties fail, and keeps attempts and log lines few meanwhile. Most often the database is away. */
final class Outage {
    private static final Logger LOG = System.getLogger(Outage.class.getName());
    private static final Duration LOG_INTERVAL = Duration.ofMinutes(1);

    private final Node node;
    private final Set<Duty> failing = EnumSet.noneOf(Duty.class);
    private int failures;
    private long failedAt;
    private Duration delay = Duration.ZERO;
    private long loggedAt;
    private boolean logged;

    Outage(Node node) {
        this.node = node;
        loggedAt = node.clock().nanos() - LOG_INTERVAL.toNanos();
    }

    /** Returns the step's result, or false if it fails. */
    boolean watch(Duty duty, BooleanSupplier step) {
        try {
            boolean result = step.getAsBoolean();
            passed(duty);
            return result;
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            failed(duty, e);
            return false;
        }
    }

    synchronized boolean isTimeToTry() {
        return failures == 0 || node.clock().hasPassed(delay, failedAt);
    }

    /** The duty has been done, or has nothing to do. */
    synchronized void passed(Duty duty) {
        failures = 0;
        if (failing.remove(duty)) {
            node.troubles().passed(duty);
            if (logged && failing.isEmpty()) {
                LOG.log(Level.INFO, "The relay is working again");
                logged = false;
            }
        }
    }

    private synchronized void failed(Duty duty, Throwable error) {
        failing.add(duty);
        node.troubles().failed(duty, error);
        // Steps that fail together count once.
        if (isTimeToTry()) {
            delay = node.relay().stall().after(++failures, node.random());
            failedAt = node.clock().nanos();
        }
        if (node.clock().hasPassed(LOG_INTERVAL, loggedAt)) {
            loggedAt = node.clock().nanos();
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
