package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.node.Clock;
import org.jspecify.annotations.Nullable;

/** Runs a batch's converter on another thread, so that a slow one shortens the batch and one that hangs costs one event. */
final class Conversion {
    private static final Duration MOST_FOR_A_BATCH = Duration.ofSeconds(4);
    /** A call that never returns keeps its thread, since an interrupt can close an embedded H2. */
    private static final int MAX_LEFT_BEHIND = 64;

    private static final AtomicInteger LEFT_BEHIND = new AtomicInteger();

    private final Clock clock;
    private final Executor threads;
    private final long maxBytes;
    private final long start;
    private final Duration forOne;
    private final Duration forAll;
    private final List<Prepared> done = new ArrayList<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private long bytes;
    private boolean leftBehind;

    Conversion(RelaySettings settings, Clock clock, Executor threads) {
        this.clock = clock;
        this.threads = threads;
        maxBytes = settings.batchBytes();
        start = clock.nanos();
        forOne = settings.lease().minus(RelaySettings.LEASE_MARGIN);
        Duration spare = forOne.plus(RelaySettings.LEASE_MARGIN.dividedBy(2)).minus(settings.sendTimeout());
        forAll = Collections.min(List.of(spare, MOST_FOR_A_BATCH));
    }

    /** Returns the batch's first events, at least one. Only the very first can be blamed for time, as only it has had all of it. */
    List<Prepared> run(Preparer preparer, Batch batch) {
        if (LEFT_BEHIND.get() >= MAX_LEFT_BEHIND) {
            throw new OutboxException(MAX_LEFT_BEHIND
                    + " calls of converters have not returned on this node; a thread dump shows where they wait");
        }
        threads.execute(() -> work(preparer, batch));
        await(forAll);
        if (isEmpty()) {
            await(forOne);
        }
        synchronized (this) {
            if (!ended.isDone()) {
                leftBehind = true;
                LEFT_BEHIND.incrementAndGet();
            }
            if (leftBehind && done.isEmpty() && !batch.entries().isEmpty()) {
                var late = new OutboxException("The converter did not return within " + forOne.toSeconds()
                        + " s, which is outbox.relay.lease less 2 s");
                return List.of(preparer.reject(batch.entries().get(0), late, false));
            }
            return List.copyOf(done);
        }
    }

    private void work(Preparer preparer, Batch batch) {
        try {
            Prepared.each(batch.entries(), preparer::prepare, this::add);
            end(null);
        } catch (RuntimeException | Error e) {
            end(e);
        }
    }

    /** Returns whether to convert another. */
    private synchronized boolean add(Prepared event) {
        done.add(event);
        if (event instanceof Prepared.Ready ready) {
            // A converter can make far more of an event than was read.
            Payload payload = ready.message().envelope().payload();
            bytes += payload.isText() ? payload.text().length() : payload.bytes().length;
        }
        return !leftBehind && bytes < maxBytes && !clock.hasPassed(forAll.dividedBy(2), start);
    }

    private synchronized void end(@Nullable Throwable error) {
        if (leftBehind) {
            LEFT_BEHIND.decrementAndGet();
        } else if (error == null) {
            ended.complete(true);
        } else {
            ended.completeExceptionally(error);
        }
    }

    private synchronized boolean isEmpty() {
        return done.isEmpty();
    }

    private void await(Duration sinceStart) {
        try {
            ended.get(start + sinceStart.toNanos() - clock.nanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
            return;
        } catch (ExecutionException e) {
            throw new OutboxException("The batch could not be converted", requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutboxException("The server is stopping", e);
        }
    }
}
