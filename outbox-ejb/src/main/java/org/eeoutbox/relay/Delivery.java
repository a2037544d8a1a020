package org.eeoutbox.relay;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.rules.Failure;
import org.eeoutbox.store.Entry;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Outcome;
import org.eeoutbox.store.Settlement;
import org.eeoutbox.transport.Link;
import org.eeoutbox.transport.Outgoing;
import org.eeoutbox.transport.SendResult;

/**
 * Sends one batch and finds what became of each event.
 *
 * <p>The batch goes in one transaction. If the broker refuses that, or knows one of its messages, the events go singly
 * from left to right. Either way no event is sent before the earlier ones of its key have been accepted.
 */
final class Delivery {
    /** Failures with a good probe before and after them that it takes to blame what was sent. */
    private static final int FAILURES_TO_BLAME = 3;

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

    Settlement send(Link link, Deadline deadline) {
        List<Outgoing> messages = events.stream()
                .flatMap(event -> event instanceof Prepared.Ready ready ? Stream.of(ready.message()) : Stream.empty())
                .toList();
        SendResult together = messages.isEmpty() ? new SendResult.Accepted() : attempt(link, messages);
        boolean singly = messages.size() > 1
                && (together instanceof SendResult.Duplicate || together instanceof SendResult.Failed);

        var outcomes = new ArrayList<Outcome>();
        var blockedKeys = new HashSet<String>();
        for (Prepared event : events) {
            Entry entry = event.entry();
            String key = entry.event().key();
            if (kind == Kind.RESEND
                    && !outcomes.isEmpty()
                    && outcomes.get(outcomes.size() - 1) instanceof Outcome.Failed) {
                break;
            }
            if (event instanceof Prepared.Skipped) {
                outcomes.add(new Outcome.Done(entry));
            } else if (event instanceof Prepared.Behind || blockedKeys.contains(key)) {
                outcomes.add(new Outcome.Held(entry));
            } else if (event instanceof Prepared.Unsendable bad) {
                outcomes.add(blame(entry, bad.error(), bad.retryCanHelp(), blockedKeys));
            } else if (event instanceof Prepared.Ready ready) {
                if (singly && !outcomes.isEmpty() && deadline.isHalfSpent()) {
                    // Record the progress; the next turn goes on from here.
                    break;
                }
                SendResult result = singly ? attempt(link, List.of(ready.message())) : together;
                if (result instanceof SendResult.Unavailable unavailable) {
                    return stalled(outcomes, unavailable);
                }
                outcomes.add(
                        result instanceof SendResult.Failed failed
                                ? blame(entry, failed.error(), true, blockedKeys)
                                : new Outcome.Done(entry, result instanceof SendResult.Duplicate));
            }
        }
        int limit = batchLimit();
        return new Settlement(
                kind == Kind.FROM_HELD, outcomes, Math.min(node.relay().batchEvents(), limit + 1 + limit / 4), null);
    }

    /** Returns Failed only if these messages fail again and again while the destination takes others. */
    private static SendResult attempt(Link link, List<Outgoing> messages) {
        for (int probes = 0; ; probes++) {
            SendResult result = link.send(messages);
            if (!(result instanceof SendResult.Failed failed)) {
                return result;
            }
            if (!link.probe()) {
                return new SendResult.Unavailable(failed.error(), false);
            }
            if (probes == FAILURES_TO_BLAME) {
                return failed;
            }
        }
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

    private Settlement stalled(List<Outcome> outcomes, SendResult.Unavailable unavailable) {
        var stall = new Settlement.Stall(
                Failure.of(unavailable.error()).summary(),
                node.relay().stall().after(lane.stalls() + 1, node.random()));
        int limit = unavailable.trySmaller() ? Math.max(1, events.size() / 2) : batchLimit();
        return new Settlement(kind == Kind.FROM_HELD, outcomes, limit, stall);
    }

    private int batchLimit() {
        return Math.min(lane.batchLimit(), node.relay().batchEvents());
    }
}
