package org.eeoutbox.internal.lane;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.eeoutbox.OutboxException;

/** Logs what an operator should know of a turn: at most a line of each kind, and no keys or payloads. */
final class TurnLog {
    private static final Logger LOG = System.getLogger(TurnLog.class.getName());

    private TurnLog() {}

    static void report(Lane lane, Settlement settlement) {
        if (settlement.stall() != null) {
            settlement.stall().log(LOG, lane, lane.stalls() + 1);
        } else if (lane.stalls() > 0 && !settlement.yields()) {
            log(Level.INFO, lane, "is flowing again");
        }
        List<Outcome> parked = settlement.outcomes().stream()
                .filter(outcome -> outcome instanceof Outcome.Failed failed && failed.retryIn() == null)
                .toList();
        if (!parked.isEmpty()) {
            // The error is not logged, since a converter's or a handler's message can quote the payload.
            log(
                    Level.WARNING,
                    lane,
                    "has parked " + parked.size() + " event(s), starting with "
                            + parked.get(0).entry().event().id());
        }
    }

    /** Only an error that is not of our own making has its stack trace logged, and only the first in a row. */
    static void failed(Lane lane, Throwable error) {
        if (!(error instanceof OutboxException) && lane.stalls() == 0) {
            LOG.log(Level.WARNING, "A turn of topic " + lane + " failed", error);
        }
    }

    static void takenOver(Lane lane) {
        log(Level.WARNING, lane, "was taken over after this node's lease ran out");
    }

    private static void log(Level level, Lane lane, String what) {
        LOG.log(level, "Topic " + lane + " " + what);
    }
}
