package org.eeoutbox.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.eeoutbox.config.Route;
import org.eeoutbox.rules.Text;
import org.eeoutbox.store.Lane;
import org.jspecify.annotations.Nullable;

/**
 * Gives topics their turns, in rotation, and ends turns that pass their deadline.
 *
 * <p>A turn that hangs on the broker holds no database connection and does no work, so it gives up its place to another.
 */
final class Senders {
    private static final Logger LOG = System.getLogger(Senders.class.getName());
    private static final int MAX_THREADS = 64;

    private final Node node;
    private final Outage outage;
    private final Set<String> queued = new LinkedHashSet<>();
    private final Map<String, Turn> running = new LinkedHashMap<>();

    /** Only a topic that nothing is queued behind reads ahead, which bounds the memory. */
    private final Map<String, ReadAhead> readAhead = new HashMap<>();

    private final Set<Route> leftToOthers = ConcurrentHashMap.newKeySet();
    private boolean stopped;

    Senders(Node node, Outage outage) {
        this.node = node;
        this.outage = outage;
    }

    /** Queues every topic that has something due, whichever node moved it. */
    boolean findWork() {
        var topics = new ArrayList<String>();
        for (Lane lane : node.store().lanes().due()) {
            Optional<String> obstacle = node.obstacle(lane.route());
            if (obstacle.isEmpty()) {
                topics.add(lane.topic());
            } else if (leftToOthers.add(lane.route())) {
                LOG.log(
                        Level.WARNING,
                        "Topic %s waits for another node. This node %s"
                                .formatted(Text.quote(lane.topic()), obstacle.get()));
            }
        }
        offer(topics);
        return false;
    }

    synchronized void offer(Collection<String> topics) {
        queued.addAll(topics);
        startTurns();
    }

    synchronized void watch() {
        for (Turn turn : running.values()) {
            turn.sending().abortIfOverdue();
        }
        startTurns();
    }

    private synchronized void startTurns() {
        long working = running.values().stream()
                .filter(turn -> !turn.sending().isHanging())
                .count();
        Iterator<String> next = queued.iterator();
        while (!stopped && next.hasNext() && working < node.relay().senders() && running.size() < MAX_THREADS) {
            String topic = next.next();
            if (!running.containsKey(topic)) {
                // Half of the threads are kept for topics that are not known to be stalled.
                var turn = new Turn(
                        node,
                        topic,
                        running.size() < MAX_THREADS / 2,
                        queued.size() == 1,
                        readAhead.remove(topic),
                        this::startTurns);
                node.threads().execute(() -> run(topic, turn));
                running.put(topic, turn);
                next.remove();
                working++;
            }
        }
    }

    private void run(String topic, Turn turn) {
        boolean again = false;
        try {
            again = outage.watch(turn::take);
        } finally {
            finished(topic, again, turn.next());
        }
    }

    private synchronized void finished(String topic, boolean again, @Nullable ReadAhead next) {
        running.remove(topic);
        if (again) {
            queued.add(topic);
            if (next != null) {
                readAhead.put(topic, next);
            }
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
