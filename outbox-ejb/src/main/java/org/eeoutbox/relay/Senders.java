package org.eeoutbox.relay;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eeoutbox.status.Duty;
import org.eeoutbox.store.Lane;

/**
 * Gives topics their turns, in rotation, and ends turns that pass their deadline.
 *
 * <p>A turn that hangs on the broker holds no database connection and does no work, so it gives up its place to another.
 */
final class Senders {
    private static final int MAX_THREADS = 64;

    private final Node node;
    private final Outage outage;
    private final Runnable onRecovery;
    private final TopicQueue queued = new TopicQueue();
    private final Map<String, Turn> running = new LinkedHashMap<>();

    /** Only a topic that nothing is queued behind reads ahead, which bounds the memory. */
    private final Map<String, ReadAhead> readAhead = new HashMap<>();

    private boolean stopped;

    /** The callback runs when a stalled topic flows again, as others then may too. */
    Senders(Node node, Outage outage, Runnable onRecovery) {
        this.node = node;
        this.outage = outage;
        this.onRecovery = onRecovery;
    }

    synchronized void offer(Collection<String> topics) {
        topics.forEach(queued::add);
        startTurns();
    }

    synchronized void offerDue(List<Lane> lanes, int lapsedToo) {
        lanes.forEach(queued::addDue);
        queued.addLapsed(lapsedToo);
        startTurns();
    }

    synchronized void watch() {
        running.values().forEach(Turn::abortIfOverdue);
        startTurns();
    }

    private synchronized void startTurns() {
        long working =
                running.values().stream().filter(turn -> !turn.isHanging()).count();
        for (; !stopped && working < node.relay().senders() && running.size() < MAX_THREADS; working++) {
            String topic = queued.poll(running.keySet()).orElse(null);
            if (topic == null) {
                return;
            }
            // Half of the threads are kept for topics that are not known to be stalled.
            var turn = new Turn(
                    node,
                    topic,
                    running.size() < MAX_THREADS / 2,
                    queued.isEmpty(),
                    readAhead.remove(topic),
                    this::startTurns);
            node.threads().execute(() -> run(topic, turn));
            running.put(topic, turn);
        }
    }

    private void run(String topic, Turn turn) {
        boolean again = false;
        try {
            again = outage.watch(Duty.SEND, turn::take);
        } finally {
            finished(topic, again, turn);
        }
        if (turn.endedAStall()) {
            onRecovery.run();
        }
    }

    private synchronized void finished(String topic, boolean again, Turn turn) {
        running.remove(topic);
        turn.standing().ifPresent(standing -> queued.note(topic, standing));
        if (again) {
            queued.add(topic);
            turn.next().ifPresent(next -> readAhead.put(topic, next));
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
