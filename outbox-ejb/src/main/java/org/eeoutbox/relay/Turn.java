package org.eeoutbox.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.config.RelaySettings;
import org.eeoutbox.config.Route;
import org.eeoutbox.rules.Text;
import org.eeoutbox.store.Batch;
import org.eeoutbox.store.Entry;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Lanes;
import org.eeoutbox.store.Lease;
import org.eeoutbox.store.Outcome;
import org.eeoutbox.store.Settlement;
import org.jspecify.annotations.Nullable;

/** One batch of one topic: claim the lane, read, send, and record the result as the lane is given back. */
final class Turn {
    private static final Logger LOG = System.getLogger(Turn.class.getName());

    private final Node node;
    private final RelaySettings settings;
    private final String topic;
    private final boolean mayRetryStalled;
    private final boolean mayReadAhead;
    private final @Nullable ReadAhead given;
    private final WatchedSend send;
    private @Nullable ReadAhead next;

    Turn(
            Node node,
            String topic,
            boolean mayRetryStalled,
            boolean mayReadAhead,
            @Nullable ReadAhead given,
            Runnable onHanging) {
        this.mayReadAhead = mayReadAhead;
        this.given = given;
        this.node = node;
        this.settings = node.relay();
        this.topic = topic;
        this.mayRetryStalled = mayRetryStalled;
        send = new WatchedSend(node, onHanging);
    }

    /** Returns whether the topic may have more to send now. */
    boolean take() {
        Lanes lanes = node.store().lanes();
        Optional<Lane> due = lanes.due(topic, node.settings().node())
                .filter(lane -> node.obstacle(lane.route()).isEmpty())
                .filter(lane -> mayRetryStalled || lane.stalls() == 0);
        long claimedAt = node.clock().nanos();
        Optional<Lease> claimed =
                due.flatMap(lane -> lanes.claim(lane, node.settings().node(), settings.lease()));
        if (claimed.isEmpty()) {
            return false;
        }
        Lease lease = claimed.get();
        try {
            Batch batch = read(lease.lane());
            ReadAhead ahead = readAhead(lease.lane(), batch);
            Settlement settlement = send(lease.lane(), batch, claimedAt);
            if (!lanes.settle(lease, settlement)) {
                LOG.log(
                        Level.WARNING,
                        "Topic " + Text.quote(topic) + " was taken over after this node's lease ran out");
                return false;
            }
            TurnLog.report(lease.lane(), settlement);
            if (!settlement.outcomes().isEmpty()) {
                node.observer().backlogChanged();
            }
            List<Outcome> outcomes = settlement.outcomes();
            boolean allSent = outcomes.size() == batch.entries().size()
                    && outcomes.stream().allMatch(Outcome.Done.class::isInstance);
            next = allSent ? ahead : null;
            // A later move offers its topics itself.
            boolean drained = allSent
                    && !lease.lane().heldDue()
                    && last(batch) >= lease.lane().head();
            return settlement.stall() == null && !drained;
        } catch (RuntimeException | Error e) {
            releaseAfter(e, lease);
            throw e;
        }
    }

    private Batch read(Lane lane) {
        int limit = Math.min(lane.batchLimit(), settings.batchEvents());
        // When both are due a coin decides, so that neither retries nor new events can starve the other.
        boolean held = lane.heldDue() && (!lane.logDue() || node.random().nextBoolean());
        return held
                ? node.store().batches().fromHeld(lane, limit, settings.batchBytes())
                : Optional.ofNullable(given)
                        .flatMap(ahead -> ahead.take(lane, limit))
                        .orElseGet(() -> node.store().batches().fromLog(lane, limit, settings.batchBytes()));
    }

    private @Nullable ReadAhead readAhead(Lane lane, Batch batch) {
        boolean backlog =
                !batch.fromHeld() && batch.entries().size() == settings.batchEvents() && last(batch) < lane.head();
        return backlog && mayReadAhead ? ReadAhead.start(node, lane.after(last(batch)), settings.batchEvents()) : null;
    }

    private static long last(Batch batch) {
        return batch.entries().isEmpty()
                ? 0
                : batch.entries().get(batch.entries().size() - 1).position();
    }

    /** What the topic's next turn can start from. */
    @Nullable
    ReadAhead next() {
        return next;
    }

    private Settlement send(Lane lane, Batch batch, long claimedAt) {
        if (lane.route().kind() == Route.Kind.NONE) {
            List<Outcome> passed = batch.entries().stream()
                    .<Outcome>map(entry ->
                            entry.kind() == Entry.Kind.BEHIND ? new Outcome.Held(entry) : new Outcome.Done(entry))
                    .toList();
            return new Settlement(batch.fromHeld(), passed, settings.batchEvents(), null);
        }
        var delivery = new Delivery(
                node,
                lane,
                new Preparer(node, lane.route(), "").prepare(batch),
                batch.fromHeld() ? Delivery.Kind.FROM_HELD : Delivery.Kind.FROM_LOG);
        long start = node.clock().nanos();
        Settlement settlement = send.run(lane, delivery, claimedAt);
        if (settlement.outcomes().stream().anyMatch(Turn::wasSent)) {
            node.observer().batchSent(Duration.ofNanos(node.clock().nanos() - start));
        }
        return settlement;
    }

    private static boolean wasSent(Outcome outcome) {
        return outcome instanceof Outcome.Done && outcome.entry().kind() == Entry.Kind.SEND;
    }

    private void releaseAfter(Throwable error, Lease lease) {
        try {
            node.store().lanes().release(lease);
        } catch (RuntimeException e) {
            // The lease will run out.
            error.addSuppressed(e);
        }
    }

    WatchedSend sending() {
        return send;
    }
}
