package org.eeoutbox.internal.lane;

import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A lane's next batch, which a move has returned, or which is read while the present one is with the broker.
 *
 * <p>It is used only under an unbroken claim whose events have all been sent, so no held row can have appeared for its keys.
 */
public final class ReadAhead {
    private static final long PATIENCE_MILLIS = 100;

    private final long cursor;
    private final long revision;
    private final FutureTask<Batch> read;
    private final AtomicBoolean started = new AtomicBoolean();

    public ReadAhead(long cursor, long revision, Callable<Batch> read) {
        this.cursor = cursor;
        this.revision = revision;
        this.read = new FutureTask<>(read);
    }

    /** Without this, it is read when it is taken. */
    void start(Executor threads) {
        if (!started.getAndSet(true)) {
            threads.execute(read);
        }
    }

    /** Returns nothing unless it is still true. What a held event waits for may have been sent meanwhile. */
    public Optional<Batch> take(Lane lane, int limit) {
        return lane.cursor() != cursor || lane.revision() != revision
                ? Optional.empty()
                : await().filter(batch ->
                                !batch.entries().isEmpty() && batch.entries().size() <= limit)
                        .filter(batch ->
                                batch.entries().stream().noneMatch(entry -> entry.kind() == Entry.Kind.BEHIND));
    }

    private Optional<Batch> await() {
        read.run();
        try {
            return Optional.of(read.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        } catch (ExecutionException | TimeoutException e) {
            // The turn reads for itself, and reports the failure.
            return Optional.empty();
        }
    }
}
