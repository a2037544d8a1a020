package org.eeoutbox.internal.relay;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.NextTurn;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.lane.Watchdog;
import org.eeoutbox.internal.node.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Gives the lanes of one kind their turns, in rotation, and ends turns that pass their deadline.
 *
 * <p>A turn that hangs on the broker holds no database connection and does no work, so it gives up its place to another.
 */
final class Workers {
    private static final int MAX_THREADS = 64;
    private static final int MAX_RECENT = 100;

    private final Turns turns;
    private final int places;
    private final Executor threads;
    private final Clock clock;
    private final LaneQueue queued = new LaneQueue();
    private final Map<Long, Watchdog> running = new LinkedHashMap<>();

    /** Claimed, and waiting only for their last turn's thread to finish. */
    private final Map<Long, NextTurn> handed = new LinkedHashMap<>();

    /** The lanes that have last flowed here, which a move may therefore claim. */
    private final Set<Long> recent = new LinkedHashSet<>();

    private boolean progressed;
    private boolean stopped;

    interface Turns {
        TurnRunner.Result take(TurnRunner.Order order, Watchdog watchdog);
    }

    /** So many turns run at once, beside those that hang. */
    Workers(Turns turns, int places, Executor threads, Clock clock) {
        this.turns = turns;
        this.places = places;
        this.threads = threads;
        this.clock = clock;
    }

    /** The lane's topic has grown. */
    synchronized void offer(long lane) {
        queued.add(lane);
        startTurns();
    }

    synchronized void offerDue(List<Lane> lanes, int lapsedToo) {
        lanes.forEach(lane -> queued.addDue(lane.id(), lane.stalls() > 0));
        queued.addLapsed(lapsedToo);
        startTurns();
    }

    /** The lanes whose turns could start now. */
    synchronized ClaimingMove.Wanted wanted() {
        int free = stopped || !queued.hasOnly(Set.of())
                ? 0
                : (int) Math.min(places - working(), MAX_THREADS - running.size());
        return new ClaimingMove.Wanted(
                free <= 0
                        ? List.of()
                        : recent.stream()
                                .filter(lane -> !running.containsKey(lane))
                                .toList(),
                free);
    }

    synchronized void take(NextTurn turn, Executor on) {
        long lane = turn.claim().lane().id();
        if (running.containsKey(lane)) {
            handed.put(lane, turn);
        } else {
            start(lane, turn, on);
        }
    }

    synchronized void watch() {
        running.values().forEach(Watchdog::abortIfOverdue);
        startTurns();
    }

    /** The lanes that wait only because others are having their turns. Empty unless a turn has been recorded since the last call. */
    synchronized List<Long> waiting() {
        List<Long> lanes = progressed ? queued.healthy() : List.of();
        progressed = false;
        return lanes;
    }

    private long working() {
        return running.values().stream().filter(turn -> !turn.isHanging()).count();
    }

    private synchronized void startTurns() {
        // Also after a stop, since these have a lease to give back.
        for (long lane : List.copyOf(handed.keySet())) {
            if (!running.containsKey(lane)) {
                start(lane, handed.remove(lane), threads);
            }
        }
        for (long working = working(); !stopped && working < places && running.size() < MAX_THREADS; working++) {
            Optional<Long> lane = queued.poll(running.keySet());
            if (lane.isEmpty()) {
                return;
            }
            start(lane.get(), null, threads);
        }
    }

    /** Only while no other lane waits, which is fair, and bounds what is read ahead. */
    private synchronized boolean mayKeep() {
        return !stopped && queued.hasOnly(running.keySet());
    }

    private synchronized boolean isQueued(long lane) {
        return queued.contains(lane);
    }

    private void start(long lane, @Nullable NextTurn given, Executor on) {
        if (given != null && !given.current()) {
            // The turn reads its lane, and so finds all that has been offered.
            queued.remove(lane);
        }
        // Half of the threads are kept for lanes that are not known to be stalled.
        var order = new TurnRunner.Order(
                lane, running.size() < MAX_THREADS / 2, this::mayKeep, () -> isQueued(lane), given);
        var watchdog = new Watchdog(clock, threads, this::startTurns);
        on.execute(() -> run(order, watchdog));
        running.put(lane, watchdog);
    }

    private void run(TurnRunner.Order order, Watchdog watchdog) {
        TurnRunner.Result result = new TurnRunner.Unsettled(false);
        try {
            result = turns.take(order, watchdog);
        } finally {
            finished(order, result);
        }
    }

    private synchronized void finished(TurnRunner.Order order, TurnRunner.Result result) {
        long lane = order.lane();
        running.remove(lane);
        boolean settled = !(result instanceof TurnRunner.Unsettled);
        progressed |= settled;
        if (settled || order.given() != null) {
            recent.remove(lane);
        }
        if (result instanceof TurnRunner.Flowing flowing) {
            queued.note(lane, LaneQueue.Standing.FLOWING);
            if (recent.add(lane) && recent.size() > MAX_RECENT) {
                recent.remove(recent.iterator().next());
            }
            if (flowing.next() != null) {
                handed.put(lane, flowing.next());
            } else if (flowing.again()) {
                queued.add(lane);
            }
        } else if (settled) {
            queued.note(lane, LaneQueue.Standing.STALLED);
        } else if (result.equals(new TurnRunner.Unsettled(true))) {
            queued.add(lane);
        }
        startTurns();
    }

    synchronized void stop() {
        stopped = true;
    }

    synchronized boolean isRunning() {
        return !running.isEmpty();
    }
}
