package org.eeoutbox.internal.handler;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Unavailable;
import org.eeoutbox.Unprocessable;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.jdbc.Outages;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.trace.Spans;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at one event.
 *
 * <p>The mark is written first. Its lock keeps every other node from the event until this transaction ends, however
 * long that takes, so a call may outlast its turn. It may begin only within its turn, and cannot commit once it has
 * been given up.
 */
public final class Call {
    /** A quicker call counts as a commit that was on its way, and is spared the look for an erasure. */
    private static final Duration CHECKS_ERASURE_AFTER = Duration.ofMillis(100);

    private final Handler handler;
    private final Envelope event;
    private final long position;
    private final Context context;
    private final @Nullable Throwable earlierFailure;
    private final AtomicReference<Stage> stage = new AtomicReference<>(Stage.MARKING);
    private final long begunAt;
    private volatile long stageAt;
    private volatile boolean reported;
    private boolean repeat;

    /** What all calls on a node share. */
    record Context(Database database, InboxMarks marks, Clock clock, Duration timeout, Spans spans) {}

    private enum Stage {
        MARKING,
        LATE,
        HANDLING,
        ERASED,
        COMMITTING,
        GIVEN_UP
    }

    public sealed interface Result {}

    /** A repeat is an event that had its mark already. */
    public record Applied(boolean repeat) implements Result {}

    /** The event is to blame. If that is hopeless, no further attempt would help. */
    public record Failed(Throwable error, boolean hopeless) implements Result {}

    /** No event is to blame. */
    public record Stalled(String reason) implements Result {}

    /** The event was erased during the call, whose transaction has been rolled back. */
    public record Erased() implements Result {}

    /** Its turn was over before the handler could be called. */
    public record NotBegun() implements Result {}

    /** A failure that came too late for its own turn is thrown again in the handler's place, under the mark's lock. */
    Call(Handler handler, Envelope event, long position, Context context, @Nullable Throwable earlierFailure) {
        this.handler = handler;
        this.event = event;
        this.position = position;
        this.context = context;
        this.earlierFailure = earlierFailure;
        begunAt = context.clock().nanos();
        stageAt = begunAt;
    }

    public Result run(BooleanSupplier inTime) {
        Spans.Open span = context.spans().handle(handler.consumer(), handler.topic(), event);
        Throwable error = attempt(inTime);
        if (error != null
                && stage.get() == Stage.COMMITTING
                && Failure.causes(error).noneMatch(Outages::isFromDatabase)) {
            // Servers do not always pass on why a commit failed. A second one finds the mark, the outage or the fault.
            error = attempt(inTime);
        }
        span.end(event.id(), stage.get() == Stage.LATE || stage.get() == Stage.ERASED ? null : error);
        return error == null ? new Applied(repeat) : judge(error);
    }

    private @Nullable Throwable attempt(BooleanSupplier inTime) {
        enter(Stage.MARKING);
        try {
            handler.inTransaction(() -> {
                repeat = !context.marks().mark(handler.consumer(), event.id().toString());
                if (!repeat) {
                    apply(inTime);
                }
            });
            return null;
        } catch (Throwable e) {
            return e;
        }
    }

    private void apply(BooleanSupplier inTime) throws Throwable {
        if (!inTime.getAsBoolean()) {
            enter(Stage.LATE);
            throw new CancellationException();
        }
        enter(Stage.HANDLING);
        if (earlierFailure != null) {
            throw earlierFailure;
        }
        handler.apply(event);
        try {
            context.marks().requireCommittable();
        } catch (DatabaseException e) {
            throw new OutboxException(
                    "The handler " + handler
                            + " returned after a statement had failed, so its transaction cannot commit",
                    e);
        }
        if (context.clock().hasPassed(CHECKS_ERASURE_AFTER, begunAt) && isErased()) {
            enter(Stage.ERASED);
            throw new CancellationException();
        }
        // After a freeze, this thread may wake before the tick does.
        giveUpIfOverdue();
        if (!stage.compareAndSet(Stage.HANDLING, Stage.COMMITTING)) {
            throw timedOut();
        }
    }

    /** The lock reads past the transaction's snapshot, and has a later erasure wait for the commit. */
    private boolean isErased() {
        String kept = "SELECT 1 FROM outbox_log WHERE log_position = ? AND erased_at IS NULL"
                + context.database().dialect().sharedLock();
        return context.database()
                .joined(sql -> sql.first(kept, row -> true, position))
                .isEmpty();
    }

    private void enter(Stage next) {
        stageAt = context.clock().nanos();
        stage.set(next);
    }

    private Result judge(Throwable error) {
        Stage reached = stage.get();
        if (reached == Stage.LATE) {
            return new NotBegun();
        }
        if (reached == Stage.ERASED) {
            return new Erased();
        }
        if (reached == Stage.GIVEN_UP) {
            return new Failed(timedOut(), true);
        }
        if (reached == Stage.MARKING) {
            return new Stalled(Failure.of(error).summary());
        }
        Optional<Throwable> telling = Failure.causes(error)
                .filter(cause ->
                        cause instanceof Unprocessable || cause instanceof Unavailable || Outages.isOutage(cause))
                .findFirst();
        if (telling.isPresent()) {
            // Not the whole chain, whose messages can quote the payload, where an erasure would not find it.
            return telling.get() instanceof Unprocessable
                    ? new Failed(error, true)
                    : new Stalled(Failure.of(String.valueOf(telling.get().getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse(""))
                            .summary());
        }
        try {
            // The handler may have hidden the cause.
            context.database().time();
            return new Failed(error, false);
        } catch (OutboxException outage) {
            return new Stalled(Failure.of(outage).summary());
        }
    }

    private Unprocessable timedOut() {
        return new Unprocessable("The handler " + handler + " did not return within outbox.handler.timeout");
    }

    /** Not by an interrupt, which can close an embedded H2. */
    void giveUpIfOverdue() {
        if (stage.get() == Stage.HANDLING && isOlderThan(context.timeout())) {
            stage.compareAndSet(Stage.HANDLING, Stage.GIVEN_UP);
        }
    }

    boolean isOlderThan(Duration age) {
        return context.clock().hasPassed(age, stageAt);
    }

    boolean isGivenUp() {
        return stage.get() == Stage.GIVEN_UP;
    }

    /** For a call that has not returned: its failure, if it has been given up. */
    public Optional<Failed> report() {
        reported = isGivenUp();
        return reported ? Optional.of(new Failed(timedOut(), true)) : Optional.empty();
    }

    boolean isReported() {
        return reported;
    }

    @Override
    public String toString() {
        return stage.get() == Stage.MARKING
                ? "The event %s waits for a connection, or for another transaction that is applying it"
                        .formatted(event.id())
                : "%s has not returned from the event %s. A thread dump shows where it waits"
                        .formatted(handler, event.id());
    }
}
