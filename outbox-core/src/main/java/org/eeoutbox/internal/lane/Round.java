package org.eeoutbox.internal.lane;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;

/** Messages that are sent together. If the broker refuses that, or knows one of them, the others go singly. */
final class Round {
    /** Failures with a good probe before and after them that it takes to blame what was sent. */
    private static final int FAILURES_TO_BLAME = 3;

    private final Link link;
    private final Set<String> stored = new HashSet<>();
    private final SendResult together;
    private final boolean singly;
    private int left;

    /** Sends them. */
    Round(Link link, List<Outgoing> messages) {
        this.link = link;
        left = messages.size();
        // Without a transaction, each further attempt at all of them could deliver some again.
        together = left == 1 || link.isAtomic() ? attempt(messages) : send(messages);
        singly = left > 1 && (together instanceof SendResult.Duplicate || together instanceof SendResult.Failed);
    }

    /** Whether the next message needs a new round. */
    boolean isOver() {
        return left == 0;
    }

    /** Whether this message's result is known without another send. */
    boolean knows(Outgoing message) {
        return !isOver() && (!singly || stored.contains(message.duplicateId()));
    }

    /** To be called for each message in turn, but for those that wait behind a blamed one. */
    SendResult resultOf(Outgoing message) {
        left--;
        if (stored.remove(message.duplicateId())) {
            return new SendResult.Accepted();
        }
        if (!singly) {
            return together;
        }
        SendResult result = attempt(List.of(message));
        if (together instanceof SendResult.Duplicate && result instanceof SendResult.Accepted) {
            // The known messages are those of an earlier batch, and so come first. The rest can go together again.
            left = 0;
        }
        return result;
    }

    /** Whether the broker has stored a message whose result has not been asked for. */
    boolean isAhead() {
        return !stored.isEmpty();
    }

    /** Returns Failed only if these messages fail again and again while the destination takes others. */
    private SendResult attempt(List<Outgoing> messages) {
        for (int probes = 0; ; probes++) {
            SendResult result = send(messages);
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

    private SendResult send(List<Outgoing> messages) {
        SendResult result = link.send(messages);
        if (result instanceof SendResult.Partly partly) {
            partly.stored().forEach(message -> stored.add(message.duplicateId()));
            return partly.others();
        }
        return result;
    }
}
