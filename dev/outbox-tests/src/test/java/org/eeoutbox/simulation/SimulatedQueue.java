package org.eeoutbox.simulation;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.internal.transport.Links;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;

/** A queue without message groups. A subscription fetches ahead, and keeps what it has until it is closed or its node dies. */
final class SimulatedQueue {
    private final Chance chance;
    private final NavigableMap<Integer, Incoming> waiting = new TreeMap<>();
    private final List<Fetcher> fetchers = new ArrayList<>();

    SimulatedQueue(Chance chance) {
        this.chance = chance;
    }

    void add(int number, UUID id, String key) {
        waiting.put(
                number,
                new Incoming(
                        Map.of("ce_id", id.toString(), "ce_type", "T", "ce_subject", key),
                        Incoming.Fields.NONE,
                        "" + number,
                        null));
    }

    boolean isEmpty() {
        return waiting.isEmpty() && fetchers.stream().allMatch(fetcher -> fetcher.held.isEmpty());
    }

    Links transportFor(SimulatedNode node) {
        return new Links() {
            @Override
            public Link open(Route route, BooleanSupplier inTime) {
                throw new AssertionError("A received event is being sent on");
            }

            @Override
            public Subscription subscribe(Source source) {
                node.mayBeInterrupted();
                fetchers.stream()
                        .filter(other -> !other.node.isAlive())
                        .toList()
                        .forEach(Fetcher::close);
                DestinationReport.ofQueue(waiting.size(), fetchers.size()).requireNoConsumer("in");
                var fetcher = new Fetcher(node);
                fetchers.add(fetcher);
                return fetcher;
            }

            @Override
            public void close() {}
        };
    }

    private final class Fetcher implements Subscription {
        private final SimulatedNode node;
        private final NavigableMap<Integer, Incoming> held = new TreeMap<>();
        private int given;

        Fetcher(SimulatedNode node) {
            this.node = node;
        }

        private void mayFail() throws IOException {
            node.mayBeInterrupted();
            if (!node.isAlive() || !fetchers.contains(this) || chance.fault("lost subscription", 1)) {
                close();
                throw new IOException("dropped");
            }
        }

        @Override
        public Incoming next(Duration wait) throws IOException {
            mayFail();
            while (held.size() < 6 && !waiting.isEmpty()) {
                held.put(waiting.firstKey(), waiting.pollFirstEntry().getValue());
            }
            Map.Entry<Integer, Incoming> next = held.higherEntry(given);
            given = next == null ? given : next.getKey();
            return next == null ? null : next.getValue();
        }

        @Override
        public void acknowledge() throws IOException {
            mayFail();
            held.headMap(given, true).clear();
        }

        @Override
        public void close() {
            if (fetchers.remove(this) && !held.isEmpty()) {
                chance.note("redelivery");
                waiting.putAll(held);
            }
        }
    }
}
