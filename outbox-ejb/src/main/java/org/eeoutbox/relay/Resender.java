package org.eeoutbox.relay;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Outcome;
import org.eeoutbox.store.ResendTurns;
import org.eeoutbox.store.Settlement;

/** Sends the batches of resends, on one thread and one connection beside those of the live topics. */
final class Resender {
    private final Node node;
    private final Senders senders;
    private final WatchedSend send;

    Resender(Node node, Senders senders) {
        this.node = node;
        this.senders = senders;
        send = new WatchedSend(node, () -> {});
    }

    /** Sends one batch, and returns whether there may be another. */
    boolean step() {
        ResendTurns turns = node.store().resendTurns();
        for (ResendTurns.Due due : turns.due()) {
            long claimedAt = node.clock().nanos();
            Optional<UUID> token = node.obstacle(due.lane().route()).isEmpty()
                    ? turns.claim(due, node.relay().lease())
                    : Optional.empty();
            if (token.isPresent()) {
                take(turns, due, token.get(), claimedAt);
                if (senders.isRunning()) {
                    // While there is live traffic, a resend works half of the time at most.
                    node.clock().sleep(Duration.ofNanos(Math.min(node.clock().nanos() - claimedAt, 1_000_000_000)));
                }
                return true;
            }
        }
        return false;
    }

    private void take(ResendTurns turns, ResendTurns.Due due, UUID token, long claimedAt) {
        Lane lane = due.lane();
        try {
            ResendTurns.Read read = turns.read(
                    lane,
                    Math.min(lane.batchLimit(), node.relay().batchEvents()),
                    node.relay().batchBytes());
            List<Prepared> events = new Preparer(node, lane.route(), "#" + due.id()).prepareResend(read.batch());
            turns.settle(
                    due,
                    token,
                    read,
                    stopAtFailure(
                            lane, send.run(lane, new Delivery(node, lane, events, Delivery.Kind.RESEND), claimedAt)));
        } catch (HistoryGone gone) {
            turns.fail(due, token, String.valueOf(gone.getMessage()));
        }
    }

    /** A resend parks nothing: it waits at an event that is rejected, until that passes or an operator cancels. */
    private Settlement stopAtFailure(Lane lane, Settlement turn) {
        List<Outcome> outcomes = turn.outcomes();
        if (outcomes.isEmpty() || !(outcomes.get(outcomes.size() - 1) instanceof Outcome.Failed failed)) {
            return turn;
        }
        // Without the error's own text, which an erasure would not find here.
        var stall = new Settlement.Stall(
                "The converter or the broker rejects the event %s at position %s"
                        .formatted(failed.entry().event().id(), failed.entry().position()),
                node.relay().stall().after(lane.stalls() + 1, node.random()));
        return new Settlement(false, outcomes.subList(0, outcomes.size() - 1), 1, stall);
    }

    void watch() {
        send.abortIfOverdue();
    }
}
