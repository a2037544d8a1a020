package org.eeoutbox.internal.lane;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
    private final Outcomes outcomes;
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
        outcomes = new Outcomes(events);
        nextOfKey = new int[events.size()];
        Arrays.fill(nextOfKey, -1);
    }

    /** Tells the listener each time that a call has returned. */
    Settlement run(Executor threads, Runnable onReturn) {
        try {
            int free = handlers.awaitThreads(deadline.length().dividedBy(BEGIN_ONE_PART_IN));
            for (int wanted = Math.min(free, chain()); wanted > 0; wanted--) {
                count(1);
                threads.execute(() -> work(onReturn));
            }
            await();
            return settle();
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
            String key = events.get(index).entry().orderKey();
            Integer before = key == null ? null : lastOfKey.put(key, index);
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
            if (events.get(index) instanceof Prepared.ForAnotherNode
                    && outcomes.foregone(index).isEmpty()) {
                return;
            }
            int at = index;
            Optional<Outcome> known = outcomes.foregone(index)
                    .or(() -> handlers.running(message(at).duplicateId()).map(call -> leftRunning(at, call)));
            if (known.isEmpty()) {
                ready.add(index);
                return;
            }
            outcomes.record(index, known.get());
        }
    }

    /** Goes on with the event's key, whose later events are held unless it is done. */
    private void record(int index, Outcome outcome) {
        outcomes.record(index, outcome);
        reach(nextOfKey[index]);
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
        long position = events.get(index).entry().position();
        Call call = handlers.begin(message.duplicateId(), message.envelope(), position);
        calls.put(index, call);
        return Map.entry(index, call);
    }

    private synchronized void returned(int index, Call.Result result) {
        handlers.end(message(index).duplicateId(), over ? result : null);
        calls.remove(index);
        if (over) {
            return;
        }
        Entry entry = events.get(index).entry();
        if (result instanceof Call.Applied applied) {
            record(index, new Outcome.Done(entry, applied.repeat()));
        } else if (result instanceof Call.Erased) {
            record(index, new Outcome.Done(entry.as(Entry.Kind.SKIP)));
        } else if (result instanceof Call.Failed failed) {
            record(index, pacing.failed(entry, failed.error(), failed.hopeless()));
        } else if (result instanceof Call.Stalled stalled) {
            stall = stalled.reason();
        }
    }

    /** The call goes on without its turn, and only its key waits for it. */
    private Outcome leftRunning(int index, Call call) {
        Entry entry = events.get(index).entry();
        return call.report()
                .map(failed -> pacing.failed(entry, failed.error(), failed.hopeless()))
                .orElse(new Outcome.Running(entry));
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
        calls.forEach((index, call) -> record(index, leftRunning(index, call)));
    }

    /** What has been applied beyond the first event without an outcome has its mark, by which the next turn knows it. */
    private synchronized Settlement settle() {
        int limit = pacing.batchLimit(lane);
        List<Outcome> known = outcomes.leading();
        boolean whole = known.size() == events.size();
        if (stall == null && !whole && events.get(known.size()) instanceof Prepared.ForAnotherNode) {
            return new Settlement(known, limit, null, true, null);
        }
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
