package org.eeoutbox.internal.relay;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.eeoutbox.internal.lane.Watchdog;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.status.Duty;

/**
 * Gives topics their turns, in rotation, and ends turns that pass their deadline.
 *
 * <p>A turn that hangs on the broker holds no database connection and does no work, so it gives up its place to another.
 */
final class Senders {
    private static final int MAX_THREADS = 64;

    private final TopicTurns turns;
    private final Duty duty;
    private final int senders;
    private final Executor threads;
    private final Clock clock;
    private final Outage outage;
    private final Runnable onRecovery;
    private final TopicQueue queued = new TopicQueue();
    private final Map<String, Watchdog> running = new LinkedHashMap<>();

    /** Only a topic that nothing is queued behind reads ahead, which bounds the memory. */
    private final Map<String, ReadAhead> readAhead = new HashMap<>();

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

    synchronized void offerDue(List<TopicLane> lanes, int lapsedToo) {
        lanes.forEach(queued::addDue);
        queued.addLapsed(lapsedToo);
        startTurns();
    }

    synchronized void watch() {
        running.values().forEach(Watchdog::abortIfOverdue);
        startTurns();
    }

    private synchronized void startTurns() {
        long working =
                running.values().stream().filter(turn -> !turn.isHanging()).count();
        for (; !stopped && working < senders && running.size() < MAX_THREADS; working++) {
            String topic = queued.poll(running.keySet()).orElse(null);
            if (topic == null) {
                return;
            }
            // Half of the threads are kept for topics that are not known to be stalled.
            var order = new TopicTurns.Order(
                    topic, running.size() < MAX_THREADS / 2, queued.isEmpty(), readAhead.remove(topic));
            var watchdog = new Watchdog(clock, threads, this::startTurns);
            threads.execute(() -> run(order, watchdog));
            running.put(topic, watchdog);
        }
    }

    private void run(TopicTurns.Order order, Watchdog watchdog) {
        TopicTurns.Result result = TopicTurns.Result.NOTHING;
        try {
            result = outage.watch(duty, () -> turns.take(order, watchdog), result);
        } finally {
            finished(order.topic(), result);
        }
        if (result.endedAStall()) {
            onRecovery.run();
        }
    }

    private synchronized void finished(String topic, TopicTurns.Result result) {
        running.remove(topic);
        if (result.standing() != null) {
            queued.note(topic, result.standing());
        }
        if (result.again()) {
            queued.add(topic);
            Optional.ofNullable(result.next()).ifPresent(next -> readAhead.put(topic, next));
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
