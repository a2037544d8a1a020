package org.eeoutbox.relay;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.store.Batch;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Memory;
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
        // A restore can give a resend's number out again, but not with its time.
        String suffix = "#" + due.id() + "." + Long.toString(due.startedAt().toEpochMilli(), Character.MAX_RADIX);
        try (Memory.Claim memory = node.memory().claim()) {
            ResendTurns.Read read = send.read(
                    lane,
                    memory,
                    (limit, bytes) -> turns.read(lane, limit, bytes),
                    found -> found.batch().weight());
            Delivery delivery = send.prepare(lane, read.batch(), Delivery.Kind.RESEND, suffix);
            turns.settle(due, token, read, stopAtFailure(lane, send.run(lane, delivery, claimedAt)));
        } catch (HistoryGone gone) {
            turns.fail(due, token, String.valueOf(gone.getMessage()));
        } catch (RuntimeException | LinkageError | VirtualMachineError e) {
            var nothing = new ResendTurns.Read(new Batch(false, List.of()), lane.cursor());
            turns.settle(due, token, nothing, node.afterFailure(lane, e));
        }
    }

    /** A resend parks nothing: it waits at an event that is rejected, until that passes or an operator cancels. */
    private Settlement stopAtFailure(Lane lane, Settlement turn) {
        List<Outcome> outcomes = turn.outcomes();
        if (outcomes.isEmpty() || !(outcomes.get(outcomes.size() - 1) instanceof Outcome.Failed failed)) {
            return turn;
        }
        // Without the error's own text, which an erasure would not find here.
        Settlement.Stall stall = node.stall(
                lane,
                "The converter or the broker rejects the event %s at position %s"
                        .formatted(failed.entry().event().id(), failed.entry().position()));
        return new Settlement(false, outcomes.subList(0, outcomes.size() - 1), 1, stall);
    }

    void watch() {
        send.abortIfOverdue();
    }
}
