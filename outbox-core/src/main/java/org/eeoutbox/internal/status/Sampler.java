package org.eeoutbox.internal.status;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.status.Duty;

/** Stores what the charts and metrics need, every ten seconds, unless nothing has happened on this node. */
public final class Sampler {
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    /** Counting a huge backlog is slow, and must not take more than this share of one connection's time. */
    private static final int ONE_PART_IN = 50;

    private final Statistics statistics;
    private final Troubles troubles;
    private final AtomicBoolean changed = new AtomicBoolean();
    private final AtomicBoolean running = new AtomicBoolean();
    private final Map<String, Long> duplicates = new ConcurrentHashMap<>();
    private volatile long dueAt = System.nanoTime();

    public Sampler(Statistics statistics, Troubles troubles) {
        this.troubles = troubles;
        this.statistics = statistics;
    }

    /** The backlog has changed. */
    public void changed() {
        changed.set(true);
    }

    /** The inbox has skipped a delivery. */
    public void duplicate(String consumer) {
        duplicates.merge(consumer, 1L, Long::sum);
    }

    public void tick(Executor threads) {
        long now = System.nanoTime();
        if (now - dueAt >= 0 && (changed.get() || !duplicates.isEmpty())) {
            // A steady beat, so that each step of a chart gets the same number of samples.
            dueAt = (now - dueAt < INTERVAL.toNanos() ? dueAt : now) + INTERVAL.toNanos();
            threads.execute(this::store);
        }
    }

    void store() {
        if (!running.compareAndSet(false, true)) {
            return;
        }
        try {
            Map.copyOf(duplicates).forEach((consumer, count) -> {
                statistics.addDuplicates(consumer, count);
                duplicates.computeIfPresent(consumer, (name, all) -> all.equals(count) ? null : all - count);
            });
            if (changed.getAndSet(false)) {
                long start = System.nanoTime();
                statistics.sample();
                long rested = start + (System.nanoTime() - start) * ONE_PART_IN;
                dueAt = rested - dueAt > 0 ? rested : dueAt;
            }
            troubles.passed(Duty.STATISTICS);
        } catch (OutboxException e) {
            troubles.failed(Duty.STATISTICS, e);
            changed.set(true);
        } finally {
            running.set(false);
        }
    }
}
