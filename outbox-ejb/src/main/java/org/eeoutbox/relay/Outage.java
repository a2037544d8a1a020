package org.eeoutbox.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.eeoutbox.OutboxException;
import org.eeoutbox.rules.Text;

/** Keeps attempts and log lines few while the relay's steps fail, which in practice means that the database is away. */
final class Outage {
    private static final Logger LOG = System.getLogger(Outage.class.getName());
    private static final Duration LOG_INTERVAL = Duration.ofMinutes(1);

    private final Node node;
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
    boolean watch(BooleanSupplier step) {
        try {
            boolean result = step.getAsBoolean();
            succeeded();
            return result;
        } catch (RuntimeException | LinkageError e) {
            failed(e);
            return false;
        }
    }

    synchronized boolean isTimeToTry() {
        return failures == 0 || node.clock().hasPassed(delay, failedAt);
    }

    private synchronized void succeeded() {
        if (logged) {
            LOG.log(Level.INFO, "The relay has reached its database again");
        }
        failures = 0;
        logged = false;
    }

    private synchronized void failed(Throwable error) {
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
