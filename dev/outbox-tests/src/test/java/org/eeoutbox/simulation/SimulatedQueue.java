package org.eeoutbox.simulation;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Subscription;

/** A queue without message groups. A subscription fetches ahead, and keeps what it has until it is closed or its node dies. */
final class SimulatedQueue {
    private final World world;
    private final List<Fetcher> fetchers = new ArrayList<>();

    // Events are known by their numbers.
    private final NavigableSet<Integer> waiting = new TreeSet<>();
    private final Set<Integer> givenOut = new HashSet<>();

    SimulatedQueue(World world) {
        this.world = world;
    }

    void add(Event event) {
        waiting.add(event.number);
    }

    /** What has not been acknowledged. */
    Set<Integer> left() {
        var left = new TreeSet<>(waiting);
        fetchers.forEach(fetcher -> left.addAll(fetcher.held));
        return left;
    }

    Subscription subscribe(SimulatedNode node) {
        node.mayBeInterrupted();
        fetchers.stream().filter(other -> !other.node.isAlive()).toList().forEach(Fetcher::close);
        DestinationReport.ofQueue(waiting.size(), fetchers.size()).requireNoConsumer("in");
        var fetcher = new Fetcher(node);
        fetchers.add(fetcher);
        return fetcher;
    }

    /** A receiver whose append may have failed stores its batch again. */
    void noteDatabaseFailure(SimulatedNode node) {
        fetchers.stream()
                .filter(fetcher -> fetcher.node == node)
                .flatMap(fetcher -> fetcher.held.headSet(fetcher.given, true).stream())
                .forEach(number -> event(number).repeated = true);
    }

    /** Whether a receiver has been given events that it has not acknowledged. */
    boolean isBeingReceived() {
        return fetchers.stream().anyMatch(fetcher -> fetcher.held.floor(fetcher.given) != null);
    }

    private Event event(int number) {
        return world.oracle.event(new UUID(0, number));
    }

    /** The queue goes back with the database, as if its sender were restored too. */
    Runnable backUp() {
        Set<Integer> left = left();
        Set<Integer> given = Set.copyOf(givenOut);
        return () -> {
            fetchers.clear();
            waiting.clear();
            waiting.addAll(left);
            givenOut.retainAll(given);
        };
    }

    private Incoming giveOut(int number) {
        Event event = event(number);
        event.repeated |= !givenOut.add(number);
        return new Incoming(
                Map.of("ce_id", event.id.toString(), "ce_type", event.type, "ce_subject", event.key),
                Incoming.Fields.NONE,
                event.payload,
                null);
    }

    private final class Fetcher implements Subscription {
        private final SimulatedNode node;
        private final NavigableSet<Integer> held = new TreeSet<>();
        private int given;

        Fetcher(SimulatedNode node) {
            this.node = node;
        }

        private void mayFail() throws IOException {
            node.mayBeInterrupted();
            if (!node.isAlive() || !fetchers.contains(this) || world.chance.fault("lost subscription", 1, node)) {
                close();
                throw new IOException("dropped");
            }
        }

        @Override
        public Incoming next(Duration wait) throws IOException {
            mayFail();
            while (held.size() < 6 && !waiting.isEmpty()) {
                held.add(waiting.pollFirst());
            }
            Integer next = held.higher(given);
            if (next == null) {
                node.foundNothing();
                return null;
            }
            given = next;
            return giveOut(next);
        }

        @Override
        public void acknowledge() throws IOException {
            mayFail();
            held.headSet(given, true).clear();
        }

        @Override
        public void close() {
            if (fetchers.remove(this) && !held.isEmpty()) {
                world.chance.note("redelivery", held);
                waiting.addAll(held);
            }
        }
    }
}
