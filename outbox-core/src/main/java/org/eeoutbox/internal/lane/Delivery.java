package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;

/**
 * Sends one batch and finds what became of each event.
 *
 * <p>To a broker that keeps a key's order within a send, the batch goes in one round. To any other, a key that comes again waits for
 * the next round. Either way no event is stored before the earlier ones of its key have been.
 */
final class Delivery {
    private final Lane lane;
    private final List<Prepared> events;
    private final int limit;
    private final Pacing pacing;
    private final Blame blame;
    private final Outcomes outcomes;

    /** The limit is the size of batch that the next one starts from. */
    Delivery(Lane lane, List<Prepared> events, int limit, Pacing pacing, Blame blame) {
        this.lane = lane;
        this.events = events;
        this.limit = limit;
        this.pacing = pacing;
        this.blame = blame;
        outcomes = new Outcomes(events);
    }

    /** Tells the listener each time that a round has been answered. */
    Settlement send(Link link, Deadline deadline, Runnable onAnswer) {
        var order = new SendOrder(events, link.keepsOrder());
        Round round = null;
        int rounds = 1;
        while (outcomes.recorded() < events.size()) {
            List<Integer> next = order.from(outcomes.recorded(), rounds);
            int index = next.get(0);
            Prepared event = events.get(index);
            Entry entry = event.entry();
            Optional<Outcome> foregone = outcomes.foregone(index);
            if (foregone.isPresent()) {
                outcomes.record(index, foregone.get());
            } else if (event instanceof Prepared.Ready ready) {
                if (round != null && !round.knows(ready.message()) && deadline.isSpent(2) && !isAhead()) {
                    // Record the progress; the next turn goes on from here.
                    break;
                }
                if (round == null || round.isOver()) {
                    Duration before = deadline.left();
                    round = new Round(link, nextRound(link, next));
                    rounds = deadline.roomFor(before.minus(deadline.left()));
                    onAnswer.run();
                }
                SendResult result = round.resultOf(ready.message());
                if (result instanceof SendResult.Unavailable unavailable) {
                    return stalled(unavailable, round);
                }
                Optional<Outcome> outcome = outcome(entry, result);
                if (outcome.isEmpty()) {
                    return stalledAt(entry);
                }
                outcomes.record(index, outcome.get());
            } else {
                return stalledAt(entry);
            }
        }
        return pacing.flowing(outcomes.leading(), limit);
    }

    private List<Outgoing> nextRound(Link link, List<Integer> next) {
        boolean keepsOrder = link.keepsOrder();
        int most = link.maxMessages();
        var messages = new ArrayList<Outgoing>();
        var keys = new HashSet<String>();
        for (int index : next) {
            String key = events.get(index).entry().event().key();
            if (events.get(index) instanceof Prepared.Ready ready
                    && outcomes.foregone(index).isEmpty()) {
                if (messages.size() == most || (!keepsOrder && key != null && !keys.add(key))) {
                    break;
                }
                messages.add(ready.message());
            }
        }
        return messages;
    }

    private Optional<Outcome> outcome(Entry entry, SendResult result) {
        return result instanceof SendResult.Failed failed
                ? blame.of(entry, failed.error(), false)
                : Optional.of(new Outcome.Done(entry, result instanceof SendResult.Duplicate));
    }

    /** Whether an event has its outcome before an earlier one, so that the cursor could not pass it now. */
    private boolean isAhead() {
        return outcomes.leading().size() < outcomes.recorded();
    }

    private Settlement stalled(SendResult.Unavailable unavailable, Round round) {
        // What was stored after the event that stalls is sent again, and must not be at each further attempt.
        int next = round.isAhead() || isAhead() ? 1 : unavailable.trySmaller() ? events.size() / 2 : limit;
        return pacing.stalled(
                lane, outcomes.leading(), next, Failure.of(unavailable.error()).summary());
    }

    // Without the error's own text, which can quote the payload, and which an erasure would not find in a stall.
    private Settlement stalledAt(Entry entry) {
        String reason = "The converter or the broker rejects the event %s at position %s"
                .formatted(entry.event().id(), entry.position());
        return pacing.stalled(lane, outcomes.leading(), 1, reason);
    }
}
