package org.eeoutbox.history;

import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.HistorySettings;
import org.eeoutbox.rules.Text;
import org.eeoutbox.store.Store;

/** Looks after the history every five minutes: adds partitions, archives, and removes. */
public final class Keeper {
    private static final Logger LOG = System.getLogger(Keeper.class.getName());
    private static final Duration INTERVAL = Duration.ofMinutes(5);

    private final Store store;
    private final HistorySettings settings;
    private final Semaphore idle = new Semaphore(1);
    private volatile long dueAt = System.nanoTime();
    private volatile boolean stopping;

    public Keeper(Store store, HistorySettings settings) {
        this.store = store;
        this.settings = settings;
        if (settings.removesAnything()) {
            store.upkeep().checkGrants();
        }
    }

    public void tick(Executor threads) {
        if (System.nanoTime() - dueAt >= 0) {
            dueAt = System.nanoTime() + INTERVAL.toNanos();
            threads.execute(this::run);
        }
    }

    /** Does nothing while an earlier round is at work. What fails is logged, and tried again in the next. */
    public void run() {
        if (stopping || !idle.tryAcquire()) {
            return;
        }
        try {
            boolean partitioned = store.partitions().exist();
            if (partitioned) {
                store.partitions().add();
            }
            if (settings.removesAnything()) {
                new Sweep(store, settings, () -> stopping).run(partitioned);
            }
        } catch (CancellationException e) {
            LOG.log(Level.DEBUG, "Retention was cut short", e);
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Archiving failed, so no event is removed: " + Text.line(e.toString(), 1000));
        } catch (OutboxException e) {
            LOG.log(
                    Level.WARNING,
                    "The upkeep of the history failed, and will be tried again. "
                            + Text.line(String.valueOf(e.getMessage()), 1000));
        } finally {
            idle.release();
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
