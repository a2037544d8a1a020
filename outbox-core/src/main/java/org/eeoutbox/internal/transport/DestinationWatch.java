package org.eeoutbox.internal.transport;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.eeoutbox.spi.Target;
import org.jspecify.annotations.Nullable;

/** Looks at a bounded number of destinations from time to time, on one thread and away from any send. */
final class DestinationWatch {
    private static final int DESTINATIONS_A_ROUND = 50;

    private final PooledLinks pool;
    private final Executor threads;
    private final Duration timeout;
    private final AtomicReference<@Nullable Look> current = new AtomicReference<>();
    private volatile boolean running;
    private volatile boolean stopped;

    private record Look(PooledLink link, long start) {}

    DestinationWatch(PooledLinks pool, Executor threads, Duration timeout) {
        this.pool = pool;
        this.threads = threads;
        this.timeout = timeout;
    }

    /** Does nothing while the last round goes on. */
    void start() {
        if (!running) {
            List<Target> due = pool.destinations().due(DESTINATIONS_A_ROUND);
            if (!due.isEmpty()) {
                running = true;
                threads.execute(() -> run(due));
            }
        }
    }

    private void run(List<Target> due) {
        try {
            for (Target target : due) {
                try (var link = new PooledLink(pool, target, () -> !stopped)) {
                    current.set(new Look(link, System.nanoTime()));
                    link.look();
                    current.set(null);
                }
            }
        } finally {
            running = false;
        }
    }

    void abortIfOverdue() {
        Look look = current.get();
        if (look != null && System.nanoTime() - look.start() > timeout.toNanos() && current.compareAndSet(look, null)) {
            threads.execute(look.link()::abort);
        }
    }

    void stop() {
        stopped = true;
        Optional.ofNullable(current.get()).ifPresent(look -> look.link().abort());
    }
}
