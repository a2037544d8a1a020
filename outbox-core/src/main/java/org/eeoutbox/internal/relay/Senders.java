package org.eeoutbox.internal.relay;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import org.eeoutbox.internal.lane.Watchdog;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.status.Duty;
import org.jspecify.annotations.Nullable;

/**
 * Gives topics their turns, in rotation, and ends turns that pass their deadline.
 *
 * <p>A turn that hangs on the broker holds no database connection and does no work, so it gives up its place to another.
 */
final class Senders {
    private static final int MAX_THREADS = 64;
    private static final int MAX_RECENT = 100;

    private final TopicTurns turns;
    private final Duty duty;
    private final int senders;
    private final Executor threads;
    private final Clock clock;
    private final Outage outage;
    private final Runnable onRecovery;
    private final TopicQueue queued = new TopicQueue();
    private final Map<String, Watchdog> running = new LinkedHashMap<>();

    /** Claimed, and waiting only for their last turn's thread to finish. */
    private final Map<String, Handover> handed = new LinkedHashMap<>();
    /** The lanes that have last flowed here, which a move may therefore claim. */
    private final Set<String> recent = new LinkedHashSet<>();

    private boolean stopped;

    /** The callback runs when a stalled topic flows again, as others then may too. */
    Senders(
            TopicTurns turns,
            Duty duty,
            int senders,
            Executor threads,
            Clock clock,
            Outage outage,
            Runnable onRecovery) {
        this.turns = turns;
        this.duty = duty;
        this.senders = senders;
        this.threads = threads;
        this.clock = clock;
        this.outage = outage;
        this.onRecovery = onRecovery;
    }

    synchronized void offer(Collection<String> topics) {
        topics.forEach(queued::add);
        startTurns();
    }

    /** The lanes whose turns could start now. */
    synchronized ClaimingMove.Wanted wanted() {
        int free = stopped || !queued.isEmpty() ? 0 : (int) Math.min(senders - working(), MAX_THREADS - running.size());
        return new ClaimingMove.Wanted(
                free <= 0
                        ? List.of()
                        : recent.stream()
                                .filter(lane -> !running.containsKey(lane))
                                .toList(),
                free);
    }

    synchronized void take(Handover lane, Executor on) {
        if (running.containsKey(lane.key())) {
            handed.put(lane.key(), lane);
        } else {
            start(lane.key(), lane, on);
        }
    }

    synchronized void offerDue(List<TopicLane> lanes, int lapsedToo) {
        lanes.forEach(queued::addDue);
        queued.addLapsed(lapsedToo);
        startTurns();
    }

    synchronized void watch() {
        running.values().forEach(Watchdog::abortIfOverdue);
        startTurns();
    }

    private long working() {
        return running.values().stream().filter(turn -> !turn.isHanging()).count();
    }

    private synchronized void startTurns() {
        // Also after a stop, since these have a lease to give back.
        for (String topic : List.copyOf(handed.keySet())) {
            if (!running.containsKey(topic)) {
                start(topic, handed.remove(topic), threads);
            }
        }
        for (long working = working(); !stopped && working < senders && running.size() < MAX_THREADS; working++) {
            String topic = queued.poll(running.keySet()).orElse(null);
            if (topic == null) {
                return;
            }
            start(topic, null, threads);
        }
    }

    /** Only while no other topic waits, which is fair, and bounds what is read ahead. */
    private synchronized boolean mayKeep() {
        return !stopped && queued.hasOnly(running.keySet());
    }

    private synchronized boolean isQueued(String topic) {
        return queued.contains(topic);
    }

    private void start(String topic, @Nullable Handover given, Executor on) {
        if (given != null && !given.current()) {
            // The turn reads its lane, and so finds all that has been offered.
            queued.remove(topic);
        }
        // Half of the threads are kept for topics that are not known to be stalled.
        var order = new TopicTurns.Order(
                topic, running.size() < MAX_THREADS / 2, this::mayKeep, () -> isQueued(topic), given);
        var watchdog = new Watchdog(clock, threads, this::startTurns);
        on.execute(() -> run(order, watchdog));
        running.put(topic, watchdog);
    }

    private void run(TopicTurns.Order order, Watchdog watchdog) {
        TopicTurns.Result result = TopicTurns.Result.NOTHING;
        try {
            result = outage.watch(duty, () -> turns.take(order, watchdog), result);
        } finally {
            finished(order, result);
        }
        if (result.endedAStall()) {
            onRecovery.run();
        }
    }

    private synchronized void finished(TopicTurns.Order order, TopicTurns.Result result) {
        String topic = order.topic();
        running.remove(topic);
        if (result.standing() != null) {
            queued.note(topic, result.standing());
        }
        if (result.standing() != null || order.given() != null) {
            recent.remove(topic);
        }
        if (result.standing() == TopicQueue.Standing.FLOWING && recent.add(topic) && recent.size() > MAX_RECENT) {
            recent.remove(recent.iterator().next());
        }
        if (result.next() != null) {
            handed.put(topic, result.next());
        } else if (result.again()) {
            queued.add(topic);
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
