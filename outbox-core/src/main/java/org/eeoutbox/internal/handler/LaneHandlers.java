package org.eeoutbox.internal.handler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.Envelope;
import org.eeoutbox.Unprocessable;
import org.jspecify.annotations.Nullable;

/** One consumer's handlers for one topic, and their calls that are under way on this node. Thread-safe. */
public final class LaneHandlers {
    private static final Duration SHOWN_AFTER = Duration.ofSeconds(15);
    private static final Duration FAILURES_KEPT = Duration.ofMinutes(1);

    private final List<Handler> handlers;
    private final Call.Context context;
    private final int threads;

    // Both by the id of what is applied, which differs for a correction.
    private final Map<String, Call> running = new LinkedHashMap<>();
    private final Map<String, LateFailure> lateFailures = new HashMap<>();

    private record LateFailure(Throwable error, long at) {}

    LaneHandlers(List<Handler> handlers, Call.Context context, int threads) {
        this.handlers = handlers;
        this.context = context;
        this.threads = threads;
    }

    public boolean takes(String type) {
        return find(type).isPresent();
    }

    private Optional<Handler> find(String type) {
        return handlers.stream()
                .filter(handler -> handler.type() == null || type.equals(handler.type()))
                .findFirst();
    }

    /** Registers a call, which the caller runs and then ends. */
    public synchronized Call begin(String id, Envelope event, long position) {
        Optional<Handler> handler = find(event.type());
        LateFailure late = lateFailures.remove(id);
        Throwable failure = handler.isEmpty()
                ? new Unprocessable("The message has no type, and only a handler without a type would take it")
                : late == null ? null : late.error();
        var call = new Call(handler.orElse(handlers.get(0)), event, position, context, failure);
        running.put(id, call);
        return call;
    }

    /** The result is that which no turn has heard, if there is one. */
    public synchronized void end(String id, Call.@Nullable Result unheard) {
        Call call = requireNonNull(running.remove(id));
        if (unheard instanceof Call.Failed failed && !call.isReported()) {
            lateFailures.put(id, new LateFailure(failed.error(), context.clock().nanos()));
        }
        notifyAll();
    }

    /** A call that an earlier turn has left behind. */
    public synchronized Optional<Call> running(String id) {
        return Optional.ofNullable(running.get(id));
    }

    /** How many calls may begin. If none may, it first waits a while for one to end. */
    public synchronized int awaitThreads(Duration patience) throws InterruptedException {
        if (running.size() >= threads) {
            TimeUnit.NANOSECONDS.timedWait(this, patience.toNanos());
        }
        return Math.max(0, threads - running.size());
    }

    /** Whether calls that have been given up keep all of its threads. */
    public synchronized boolean isStuck() {
        return running.values().stream().filter(Call::isGivenUp).count() >= threads;
    }

    /** Gives up the calls that are overdue, and returns the one that an operator should know of. */
    synchronized Optional<Call> watch() {
        lateFailures.values().removeIf(failure -> context.clock().hasPassed(FAILURES_KEPT, failure.at()));
        running.values().forEach(Call::giveUpIfOverdue);
        return running.values().stream()
                .filter(call -> call.isGivenUp() || call.isOlderThan(SHOWN_AFTER))
                .findFirst();
    }
}
