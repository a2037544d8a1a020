package org.eeoutbox.internal.retention;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.schema.Schema;
import org.eeoutbox.status.Duty;

/** Looks after the history every five minutes: adds partitions, archives, and removes. */
public final class Retention {
    private static final Logger LOG = System.getLogger(Retention.class.getName());
    private static final Duration INTERVAL = Duration.ofMinutes(5);
    private static final Duration AFTER_A_FAILURE = Duration.ofSeconds(30);

    private final Database database;
    private final HistorySettings settings;
    private final Troubles troubles;
    private final Memory memory;
    private final Semaphore idle = new Semaphore(1);
    private volatile long dueAt = System.nanoTime();
    private volatile long steppedAt;
    private volatile boolean stopping;
    private int failures;

    public Retention(Database database, HistorySettings settings, Troubles troubles, Memory memory) {
        this.database = database;
        this.settings = settings;
        this.troubles = troubles;
        this.memory = memory;
        if (settings.removesAnything()) {
            new Schema(database).requireRetentionGrants();
        }
    }

    public void tick(Executor threads) {
        if (System.nanoTime() - dueAt >= 0) {
            dueAt = System.nanoTime() + INTERVAL.toNanos();
            threads.execute(this::run);
        }
    }

    /** Does nothing while an earlier round is at work. What fails is shown, and tried again in smaller steps. */
    public void run() {
        if (stopping) {
            return;
        }
        if (!idle.tryAcquire()) {
            if (Clock.SYSTEM.hasPassed(INTERVAL, steppedAt)) {
                troubles.raise(
                        Duty.RETENTION, "", "A step has not returned for minutes. The archive's folder may hang");
            }
            return;
        }
        try {
            round();
            failures = 0;
            troubles.passed(Duty.RETENTION);
        } catch (CancellationException e) {
            LOG.log(Level.DEBUG, "Retention was cut short", e);
        } catch (IOException e) {
            failed("Archiving failed, so no event is removed: ", e);
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            failed("The upkeep of the history failed, and will be tried again: ", e);
        } finally {
            idle.release();
        }
    }

    private void round() throws IOException {
        steppedAt = System.nanoTime();
        var partitions = new Partitions(database);
        boolean partitioned = partitions.exist();
        if (partitioned) {
            partitions.add();
        }
        Optional<UUID> token = settings.removesAnything() ? RetentionRound.claim(database) : Optional.empty();
        if (token.isPresent()) {
            new RetentionRound(
                            database, token.get(), new OldRows(database, failures), memory, settings, this::isStopping)
                    .run(partitioned);
        }
    }

    private boolean isStopping() {
        steppedAt = System.nanoTime();
        return stopping;
    }

    private void failed(String what, Throwable error) {
        String reason = what + Failure.of(error).summary();
        dueAt = System.nanoTime() + AFTER_A_FAILURE.toNanos();
        if (Integer.bitCount(++failures) == 1) {
            LOG.log(Level.WARNING, reason);
        }
        // One failure of the database is most often an outage, which shows by itself.
        if (failures > 1 || !(error instanceof DatabaseException)) {
            troubles.raise(Duty.RETENTION, "", reason);
        }
    }

    /** Waits a little for the step in flight, so that the lease is given back. */
    public void stop() {
        stopping = true;
        try {
            if (idle.tryAcquire(5, TimeUnit.SECONDS)) {
                idle.release();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
