package org.eeoutbox.internal.lane;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.handler.Call;
import org.eeoutbox.internal.handler.LaneHandlers;
import org.eeoutbox.spi.Outgoing;
import org.jspecify.annotations.Nullable;

/**
 * Gives one batch to a consumer's handlers, and finds what became of each event.
 *
 * <p>Each thread takes the earliest event whose key is free. An event can free only the next of its own key, so a
 * thread that finds nothing to take is not needed again, and none ever waits.
 */
final class Dispatch {
    /** Calls begin in this part of the time, so that the last has the rest, and a pause takes effect soon. */
    private static final int BEGIN_ONE_PART_IN = 5;

    private final Lane lane;
    private final List<Prepared> events;
    private final LaneHandlers handlers;
    private final Pacing pacing;
    private final Deadline deadline;

    // All by an event's index in the batch.
    private final @Nullable Outcome[] outcomes;
    private final int[] nextOfKey;
    private final PriorityQueue<Integer> ready = new PriorityQueue<>();
    private final Map<Integer, Call> calls = new HashMap<>();

    private @Nullable String stall;
    private int workers;
    private boolean hasBegun;
    private volatile boolean over;

    Dispatch(Lane lane, List<Prepared> events, LaneHandlers handlers, Pacing pacing, Deadline deadline) {
        this.lane = lane;
        this.events = events;
        this.handlers = handlers;
        this.pacing = pacing;
        this.deadline = deadline;
        outcomes = new Outcome[events.size()];
        nextOfKey = new int[events.size()];
        Arrays.fill(nextOfKey, -1);
    }

    /** Tells the listener each time that a call has returned. */
    Settlement run(Executor threads, int limit, Runnable onReturn) {
        try {
            int free = handlers.awaitThreads(deadline.length().dividedBy(BEGIN_ONE_PART_IN));
            for (int wanted = Math.min(free, chain()); wanted > 0; wanted--) {
                count(1);
                threads.execute(() -> work(onReturn));
            }
            await();
            return settle(limit);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OutboxException("The server is stopping", e);
        } finally {
            over = true;
        }
    }

    /** Links each key's events, and returns how many can begin at once. */
    private synchronized int chain() {
        var lastOfKey = new HashMap<String, Integer>();
        var firsts = new ArrayList<Integer>();
        for (int index = 0; index < events.size(); index++) {
            Entry entry = events.get(index).entry();
            String key = entry.event().key();
            Integer before = key == null || entry.kind() == Entry.Kind.SKIP ? null : lastOfKey.put(key, index);
            if (before == null) {
                firsts.add(index);
            } else {
                nextOfKey[before] = index;
            }
        }
        firsts.forEach(this::reach);
        return ready.size();
    }

    /** It is this event's turn within its key. */
    private void reach(int first) {
        for (int index = first; index >= 0; index = nextOfKey[index]) {
            if (events.get(index) instanceof Prepared.Decided decided) {
                if (!record(index, decided.outcome())) {
                    return;
                }
            } else {
                int waiting = index;
                handlers.running(message(index).duplicateId())
                        .ifPresentOrElse(call -> leave(waiting, call), () -> ready.add(waiting));
                return;
            }
        }
    }

    /** Returns whether its key may go on. If not, the key's later events are held. */
    private boolean record(int index, Outcome outcome) {
        outcomes[index] = outcome;
        boolean done = outcome instanceof Outcome.Done;
        for (int later = nextOfKey[index]; !done && later >= 0; later = nextOfKey[later]) {
            outcomes[later] = new Outcome.Held(events.get(later).entry());
        }
        return done;
    }

    private void work(Runnable onReturn) {
        try {
            for (Map.Entry<Integer, Call> next = take(); next != null; next = take()) {
                Call.Result result = new Call.Stalled("A call of a handler ended without a result");
                try {
                    result = next.getValue().run(() -> !over && !deadline.hasPassed());
                } finally {
                    returned(next.getKey(), result);
                }
                onReturn.run();
            }
        } finally {
            count(-1);
        }
    }

    private synchronized Map.@Nullable Entry<Integer, Call> take() {
        // The very first always begins, or a node that is slow to get here would never apply anything.
        boolean late = deadline.isSpent(BEGIN_ONE_PART_IN) && hasBegun;
        Integer index = over || stall != null || late ? null : ready.poll();
        if (index == null) {
            return null;
        }
        hasBegun = true;
        Outgoing message = message(index);
        Call call = handlers.begin(message.duplicateId(), message.envelope());
        calls.put(index, call);
        return Map.entry(index, call);
    }

    private synchronized void returned(int index, Call.Result result) {
        handlers.end(message(index).duplicateId(), over ? result : null);
        calls.remove(index);
        if (over) {
            return;
        }
        if (result instanceof Call.Applied applied) {
            record(index, new Outcome.Done(events.get(index).entry(), applied.repeat()));
            reach(nextOfKey[index]);
        } else if (result instanceof Call.Failed failed) {
            blame(index, failed);
        } else if (result instanceof Call.Stalled stalled) {
            stall = stalled.reason();
        }
    }

    private void blame(int index, Call.Failed failed) {
        record(
                index,
                pacing.blame(lane, events.get(index).entry(), failed.error(), failed.hopeless())
                        .orElseThrow());
    }

    /** The call goes on without its turn, and only its key waits for it. */
    private void leave(int index, Call call) {
        call.report()
                .ifPresentOrElse(
                        failed -> blame(index, failed),
                        () -> record(
                                index, new Outcome.Running(events.get(index).entry())));
    }

    private synchronized void count(int more) {
        workers += more;
        notifyAll();
    }

    private synchronized void await() throws InterruptedException {
        while (workers > 0 && !deadline.hasPassed()) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline.left().toNanos());
        }
        over = true;
        calls.forEach(this::leave);
    }

    /** What has been applied beyond the first event without an outcome has its mark, by which the next turn knows it. */
    private synchronized Settlement settle(int limit) {
        List<Outcome> known = Settlement.leading(outcomes);
        boolean whole = known.size() == events.size();
        if (stall == null && !whole && handlers.isStuck()) {
            stall =
                    "Each of its threads is in a call that has not returned. Free what they wait for, or restart the node";
        }
        return stall == null
                ? pacing.flowing(known, whole ? limit : Math.max(known.size(), limit / 2))
                : pacing.stalled(lane, known, limit / 2, stall);
    }

    private Outgoing message(int index) {
        return ((Prepared.Ready) events.get(index)).message();
    }
}
