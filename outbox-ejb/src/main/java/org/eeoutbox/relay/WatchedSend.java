package org.eeoutbox.relay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;
import org.eeoutbox.store.Batch;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Memory;
import org.eeoutbox.store.Settlement;
import org.eeoutbox.transport.Link;
import org.eeoutbox.transport.Links;
import org.jspecify.annotations.Nullable;

/** The steps of a batch that can hang: waiting for memory, converting and sending. Another thread can end a send at its deadline. */
final class WatchedSend {
    private static final Duration HANGING_AFTER = Duration.ofMillis(250);

    private final Node node;
    private final Runnable onHanging;
    private volatile @Nullable Sending sending;
    private volatile boolean waiting;
    private volatile long answeredAt;

    interface Reader<T> {
        T read(int maxEvents, long maxBytes);
    }

    private record Sending(Link link, Deadline deadline, boolean stalled, AtomicBoolean aborted) {}

    WatchedSend(Node node, Runnable onHanging) {
        this.node = node;
        this.onHanging = onHanging;
    }

    /** Reads a batch, which is smaller while memory is short. */
    <T> T read(Lane lane, Memory.Claim memory, Reader<T> reader, ToLongFunction<T> weight) {
        long wanted = Math.min(node.relay().batchBytes(), node.memory().capacity());
        int limit = node.batchLimit(lane);
        try {
            return memory.read(
                    wanted,
                    bytes -> {
                        waiting = false;
                        try {
                            return reader.read((int) Math.max(1, limit * Math.min(bytes, wanted) / wanted), bytes);
                        } finally {
                            startWaiting();
                        }
                    },
                    weight);
        } finally {
            waiting = false;
        }
    }

    /** The suffix makes the duplicate ids differ from those of the live topic. */
    Delivery prepare(Lane lane, Batch batch, Delivery.Kind kind, String suffix) {
        var preparer = new Preparer(node, lane.route(), kind, suffix);
        if (lane.route().converter() == null) {
            var all = new ArrayList<Prepared>(batch.entries().size());
            preparer.prepare(batch, all::add);
            return new Delivery(node, lane, all, kind);
        }
        startWaiting();
        try {
            List<Prepared> converted = new Conversion(node).run(preparer, batch);
            // No more is read next time than the converter has got through.
            Lane slowed = converted.size() < batch.entries().size() ? lane.limitedTo(converted.size()) : lane;
            return new Delivery(node, slowed, converted, kind);
        } finally {
            waiting = false;
        }
    }

    private void startWaiting() {
        answeredAt = node.clock().nanos();
        waiting = true;
    }

    Settlement run(Lane lane, Delivery delivery, long claimedAt) {
        var deadline = Deadline.forSend(node.clock(), node.relay(), claimedAt);
        Links links = requireNonNull(node.transports().get(lane.route().transport()));
        try (Link link = links.open(lane.route(), () -> !deadline.hasPassed())) {
            answeredAt = deadline.start();
            sending = new Sending(link, deadline, lane.stalls() > 0, new AtomicBoolean());
            if (lane.stalls() > 0) {
                onHanging.run();
            }
            return delivery.send(link, deadline, () -> answeredAt = node.clock().nanos());
        } finally {
            sending = null;
        }
    }

    /** Whether it is waiting for something slow, or for a broker that was unavailable last time. */
    boolean isHanging() {
        Sending now = sending;
        return (now != null && now.stalled())
                || ((now != null || waiting) && node.clock().hasPassed(HANGING_AFTER, answeredAt));
    }

    /** Cuts the connection. An interrupt would do too, but it can close an embedded H2. */
    void abortIfOverdue() {
        Sending now = sending;
        if (now != null && now.deadline().hasPassed() && now.aborted().compareAndSet(false, true)) {
            // Cutting a connection can block, and the tick must not.
            node.threads().execute(now.link()::abort);
        }
    }
}
