package org.eeoutbox.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.RelaySettings;
import org.eeoutbox.config.Route;
import org.eeoutbox.rules.Text;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.store.Batch;
import org.eeoutbox.store.Entry;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Lanes;
import org.eeoutbox.store.Lease;
import org.eeoutbox.store.Memory;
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
    private TopicQueue.@Nullable Standing standing;
    private boolean endedAStall;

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
        try (Memory.Claim memory = node.memory().claim()) {
            return sendBatch(lease, memory, claimedAt);
        } catch (Refusal noMemory) {
            lanes.release(lease);
            return true;
        } catch (RuntimeException | Error e) {
            if (!recordFailure(lease, e) || e instanceof Error) {
                throw e;
            }
            return false;
        }
    }

    private boolean sendBatch(Lease lease, Memory.Claim memory, long claimedAt) {
        Lane lane = lease.lane();
        // When both are due a coin decides, so that neither retries nor new events can starve the other.
        boolean held = lane.heldDue() && (!lane.logDue() || node.random().nextBoolean());
        Batch batch = send.read(lane, memory, (limit, bytes) -> read(lane, held, limit, bytes), Batch::weight);
        ReadAhead ahead = readAhead(lane, batch, memory);
        Settlement settlement = send(lane, batch, claimedAt);
        if (!settle(lease, settlement)) {
            return false;
        }
        List<Outcome> outcomes = settlement.outcomes();
        if (!outcomes.isEmpty()) {
            node.observer().backlogChanged();
        }
        boolean allSent =
                outcomes.size() == batch.entries().size() && outcomes.stream().allMatch(Outcome.Done.class::isInstance);
        next = allSent ? ahead : null;
        // A later move offers its topics itself.
        boolean drained = allSent && !lane.heldDue() && last(batch) >= lane.head();
        return settlement.stall() == null && !drained;
    }

    private boolean settle(Lease lease, Settlement settlement) {
        if (!node.store().lanes().settle(lease, settlement)) {
            LOG.log(Level.WARNING, "Topic " + Text.quote(topic) + " was taken over after this node's lease ran out");
            return false;
        }
        TurnLog.report(lease.lane(), settlement);
        boolean flows = settlement.stall() == null;
        standing = flows ? TopicQueue.Standing.FLOWING : TopicQueue.Standing.STALLED;
        endedAStall = flows && lease.lane().stalls() > 0;
        return true;
    }

    /** Stalls the topic with the error as its reason. Returns false if that fails too, and the lease must run out. */
    private boolean recordFailure(Lease lease, Throwable error) {
        try {
            settle(lease, node.afterFailure(lease.lane(), error));
            if (!(error instanceof OutboxException) && lease.lane().stalls() == 0) {
                LOG.log(Level.WARNING, "A turn of topic " + Text.quote(topic) + " failed", error);
            }
            return true;
        } catch (RuntimeException e) {
            error.addSuppressed(e);
            return false;
        }
    }

    private Batch read(Lane lane, boolean held, int limit, long bytes) {
        return held
                ? node.store().batches().fromHeld(lane, limit, bytes)
                : Optional.ofNullable(given)
                        .flatMap(ahead -> ahead.take(lane, limit))
                        .orElseGet(() -> node.store().batches().fromLog(lane, limit, bytes));
    }

    private @Nullable ReadAhead readAhead(Lane lane, Batch batch, Memory.Claim memory) {
        boolean backlog =
                !batch.fromHeld() && batch.entries().size() == settings.batchEvents() && last(batch) < lane.head();
        long both = batch.weight() + settings.batchBytes();
        return backlog && mayReadAhead && memory.upTo(both) == both
                ? ReadAhead.start(node, lane.after(last(batch)), settings.batchEvents())
                : null;
    }

    private static long last(Batch batch) {
        return batch.entries().isEmpty()
                ? 0
                : batch.entries().get(batch.entries().size() - 1).position();
    }

    /** What the topic's next turn can start from. */
    Optional<ReadAhead> next() {
        return Optional.ofNullable(next);
    }

    /** Empty unless it has recorded a result. */
    Optional<TopicQueue.Standing> standing() {
        return Optional.ofNullable(standing);
    }

    boolean endedAStall() {
        return endedAStall;
    }

    private Settlement send(Lane lane, Batch batch, long claimedAt) {
        if (lane.route().kind() == Route.Kind.NONE) {
            List<Outcome> passed = batch.entries().stream()
                    .<Outcome>map(entry ->
                            entry.kind() == Entry.Kind.BEHIND ? new Outcome.Held(entry) : new Outcome.Done(entry))
                    .toList();
            return new Settlement(batch.fromHeld(), passed, settings.batchEvents(), null);
        }
        Delivery.Kind kind = batch.fromHeld() ? Delivery.Kind.FROM_HELD : Delivery.Kind.FROM_LOG;
        Delivery delivery = send.prepare(lane, batch, kind, "");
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

    boolean isHanging() {
        return send.isHanging();
    }

    void abortIfOverdue() {
        send.abortIfOverdue();
    }
}
