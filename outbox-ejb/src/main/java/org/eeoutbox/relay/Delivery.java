package org.eeoutbox.relay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eeoutbox.rules.Failure;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.eeoutbox.store.Entry;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Outcome;
import org.eeoutbox.store.Settlement;
import org.eeoutbox.transport.Link;

/**
 * Sends one batch and finds what became of each event.
 *
 * <p>To a broker with transactions the batch goes in one round. To any other it goes in rounds that end where a key
 * comes again, or that are as large as its transport takes. Either way no event is stored before the earlier ones of its key have been.
 */
final class Delivery {

    private final Node node;
    private final Lane lane;
    private final Kind kind;
    private final List<Prepared> events;

    enum Kind {
        FROM_LOG,
        FROM_HELD,
        /** It ends at the first event that is to blame. */
        RESEND
    }

    Delivery(Node node, Lane lane, List<Prepared> events, Kind kind) {
        this.node = node;
        this.lane = lane;
        this.kind = kind;
        this.events = events;
    }

    /** Tells the listener each time that a round has been answered. */
    Settlement send(Link link, Deadline deadline, Runnable onAnswer) {
        var outcomes = new ArrayList<Outcome>();
        var blockedKeys = new HashSet<String>();
        Round round = null;
        for (Prepared event : events) {
            Entry entry = event.entry();
            if (kind == Kind.RESEND
                    && !outcomes.isEmpty()
                    && outcomes.get(outcomes.size() - 1) instanceof Outcome.Failed) {
                break;
            }
            if (event instanceof Prepared.Skipped) {
                outcomes.add(new Outcome.Done(entry));
            } else if (event instanceof Prepared.Behind
                    || blockedKeys.contains(entry.event().key())) {
                outcomes.add(new Outcome.Held(entry));
            } else if (event instanceof Prepared.Unsendable bad) {
                outcomes.add(blame(entry, bad.error(), bad.retryCanHelp(), blockedKeys));
            } else if (event instanceof Prepared.Ready ready) {
                if (round != null && !round.knows(ready.message()) && deadline.isHalfSpent()) {
                    // Record the progress; the next turn goes on from here.
                    break;
                }
                if (round == null || round.isOver()) {
                    round = new Round(link, nextRound(outcomes.size(), blockedKeys, link));
                    onAnswer.run();
                }
                SendResult result = round.resultOf(ready.message());
                if (result instanceof SendResult.Unavailable unavailable) {
                    return stalled(outcomes, unavailable, round);
                }
                outcomes.add(
                        result instanceof SendResult.Failed failed
                                ? blame(entry, failed.error(), true, blockedKeys)
                                : new Outcome.Done(entry, result instanceof SendResult.Duplicate));
            }
        }
        int limit = node.batchLimit(lane);
        return new Settlement(
                kind == Kind.FROM_HELD, outcomes, Math.min(node.relay().batchEvents(), limit + 1 + limit / 4), null);
    }

    private List<Outgoing> nextRound(int from, Set<String> blockedKeys, Link link) {
        boolean atomic = link.isAtomic();
        int most = link.maxMessages();
        var messages = new ArrayList<Outgoing>();
        var keys = new HashSet<String>();
        for (Prepared event : events.subList(from, events.size())) {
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

    private Outcome blame(Entry entry, Throwable error, boolean retryCanHelp, Set<String> blockedKeys) {
        if (entry.event().key() != null) {
            blockedKeys.add(entry.event().key());
        }
        int attempts = entry.attempts() + 1;
        boolean retry = retryCanHelp && attempts < node.relay().attempts();
        return new Outcome.Failed(
                entry, Failure.of(error), retry ? node.relay().retry().after(attempts, node.random()) : null);
    }

    private Settlement stalled(List<Outcome> outcomes, SendResult.Unavailable unavailable, Round round) {
        Settlement.Stall stall =
                node.stall(lane, Failure.of(unavailable.error()).summary());
        // What was stored after the event that stalls is sent again, and must not be at each further attempt.
        int limit =
                round.isAhead() ? 1 : unavailable.trySmaller() ? Math.max(1, events.size() / 2) : node.batchLimit(lane);
        return new Settlement(kind == Kind.FROM_HELD, outcomes, limit, stall);
    }
}
