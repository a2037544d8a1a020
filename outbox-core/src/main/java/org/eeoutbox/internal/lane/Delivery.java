package org.eeoutbox.internal.lane;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;

/**
 * Sends one batch and finds what became of each event.
 *
 * <p>To a broker with transactions the batch goes in one round. To any other it goes in rounds that end where a key
 * comes again, or that are as large as its transport takes. Either way no event is stored before the earlier ones of its key have been.
 */
final class Delivery {
    private final Lane lane;
    private final List<Prepared> events;
    private final int limit;
    private final Pacing pacing;
    private final List<Outcome> outcomes = new ArrayList<>();
    private final Set<String> blockedKeys = new HashSet<>();

    /** The limit is the size of batch that the next one starts from. */
    Delivery(Lane lane, List<Prepared> events, int limit, Pacing pacing) {
        this.lane = lane;
        this.events = events;
        this.limit = limit;
        this.pacing = pacing;
    }

    /** Tells the listener each time that a round has been answered. */
    Settlement send(Link link, Deadline deadline, Runnable onAnswer) {
        Round round = null;
        for (Prepared event : events) {
            Entry entry = event.entry();
            if (entry.kind() != Entry.Kind.SKIP
                    && blockedKeys.contains(entry.event().key())) {
                record(new Outcome.Held(entry));
            } else if (event instanceof Prepared.Decided decided) {
                record(decided.outcome());
            } else if (event instanceof Prepared.Ready ready) {
                if (round != null && !round.knows(ready.message()) && deadline.isSpent(2)) {
                    // Record the progress; the next turn goes on from here.
                    break;
                }
                if (round == null || round.isOver()) {
                    round = new Round(link, nextRound(link));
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
                record(outcome.get());
            } else {
                return stalledAt(entry);
            }
        }
        return pacing.flowing(outcomes, limit);
    }

    private List<Outgoing> nextRound(Link link) {
        boolean atomic = link.isAtomic();
        int most = link.maxMessages();
        var messages = new ArrayList<Outgoing>();
        var keys = new HashSet<String>();
        for (Prepared event : events.subList(outcomes.size(), events.size())) {
            String key = event.entry().event().key();
            if (event instanceof Prepared.Ready ready && !blockedKeys.contains(key)) {
                if (messages.size() == most || (!atomic && key != null && !keys.add(key))) {
                    break;
                }
                messages.add(ready.message());
            }
        }
        return messages;
    }

    private Optional<Outcome> outcome(Entry entry, SendResult result) {
        return result instanceof SendResult.Failed failed
                ? pacing.blame(lane, entry, failed.error(), false)
                : Optional.of(new Outcome.Done(entry, result instanceof SendResult.Duplicate));
    }

    private void record(Outcome outcome) {
        String key = outcome.entry().event().key();
        if (outcome instanceof Outcome.Failed && key != null) {
            blockedKeys.add(key);
        }
        outcomes.add(outcome);
    }

    private Settlement stalled(SendResult.Unavailable unavailable, Round round) {
        // What was stored after the event that stalls is sent again, and must not be at each further attempt.
        int next = round.isAhead() ? 1 : unavailable.trySmaller() ? events.size() / 2 : limit;
        return pacing.stalled(
                lane, outcomes, next, Failure.of(unavailable.error()).summary());
    }

    // Without the error's own text, which can quote the payload, and which an erasure would not find in a stall.
    private Settlement stalledAt(Entry entry) {
        String reason = "The converter or the broker rejects the event %s at position %s"
                .formatted(entry.event().id(), entry.position());
        return pacing.stalled(lane, outcomes, 1, reason);
    }
}
