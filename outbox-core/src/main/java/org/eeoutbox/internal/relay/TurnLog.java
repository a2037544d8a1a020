package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;

/** Logs what an operator should know of a turn: at most a line of each kind, and no keys or payloads. */
final class TurnLog {
    private static final Logger LOG = System.getLogger(TurnLog.class.getName());

    private TurnLog() {}

    static void report(TopicLane lane, Settlement settlement) {
        Settlement.Stall stall = settlement.stall();
        if (stall == null && lane.stalls() > 0) {
            log(Level.INFO, lane, "is flowing again");
        } else if (stall != null && Integer.bitCount(lane.stalls() + 1) == 1) {
            log(Level.WARNING, lane, "is stalled (attempt " + (lane.stalls() + 1) + "): " + stall.reason());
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

    static void takenOver(TopicLane lane) {
        log(Level.WARNING, lane, "was taken over after this node's lease ran out");
    }

    private static void log(Level level, TopicLane lane, String what) {
        LOG.log(level, "Topic " + lane.name() + " " + what);
    }
}
