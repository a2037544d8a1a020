package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.slowly;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.testing.TestApp;

/** Publishes the numbers from 1 on through the nodes in turn, as a load balancer would. Every call must succeed. */
final class Load implements AutoCloseable {
    /** A prime, so that every key gets every type. */
    private static final int KEYS = 7;

    private static final int EVENTS_PER_TRANSACTION = 5;

    private final List<NodeProcess> nodes = new ArrayList<>();
    private final List<Published> published = new ArrayList<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Future<?> running = timer.scheduleWithFixedDelay(this::publish, 0, 200, TimeUnit.MILLISECONDS);
    private List<String> types = List.of();

    record Published(int number, String type) {
        int key() {
            return number % KEYS;
        }
    }

    synchronized void add(NodeProcess node) {
        nodes.add(node);
    }

    /** Returns once the node has no call under way. */
    synchronized void remove(NodeProcess node) {
        nodes.remove(node);
    }

    /** Further events have these types in turn. With none, the load ends. */
    synchronized void setTypes(List<String> types) {
        this.types = types;
    }

    /** The events that have been committed so far. Throws if a call has failed. */
    synchronized List<Published> published() throws Exception {
        if (running.isDone()) {
            running.get();
        }
        return List.copyOf(published);
    }

    /** Waits for this many further events, unless the load has ended, and returns all. */
    List<Published> awaitMore(int events) throws Exception {
        int wanted = published().size() + events;
        if (!types.isEmpty()) {
            slowly(() -> assertThat(published().size()).isGreaterThanOrEqualTo(wanted));
        }
        return published();
    }

    private synchronized void publish() {
        if (nodes.isEmpty() || types.isEmpty()) {
            return;
        }
        var events = new ArrayList<Published>();
        for (int number = published.size() + 1; events.size() < EVENTS_PER_TRANSACTION; number++) {
            events.add(new Published(number, types.get(number % types.size())));
        }
        NodeProcess node = nodes.get(published.size() / EVENTS_PER_TRANSACTION % nodes.size());
        new TestApp(node.url() + "/outbox")
                .commit(events.stream()
                        .map(event -> event.type() + " " + event.key() + " " + event.number())
                        .toArray(String[]::new));
        published.addAll(events);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
