package org.eeoutbox.relay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Settlement;
import org.eeoutbox.transport.Link;
import org.eeoutbox.transport.Links;
import org.jspecify.annotations.Nullable;

/** Runs a batch's sends under a deadline, and lets another thread end them when it has passed. */
final class WatchedSend {
    private static final Duration HANGING_AFTER = Duration.ofMillis(250);

    private final Node node;
    private final Runnable onHanging;
    private volatile @Nullable Sending sending;
    private volatile long answeredAt;

    private record Sending(Link link, Deadline deadline, boolean stalled, AtomicBoolean aborted) {}

    WatchedSend(Node node, Runnable onHanging) {
        this.node = node;
        this.onHanging = onHanging;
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

    /** Whether it is waiting for a broker that is slow, or that was unavailable last time. */
    boolean isHanging() {
        Sending now = sending;
        return now != null && (now.stalled() || node.clock().hasPassed(HANGING_AFTER, answeredAt));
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
