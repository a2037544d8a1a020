package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.rules.Failure;

/** How large a lane's next batch may be, and how long a failed event or a stalled lane waits. */
final class Pacing {
    private final RelaySettings settings;
    private final RandomGenerator random;

    Pacing(RelaySettings settings, RandomGenerator random) {
        this.settings = settings;
        this.random = random;
    }

    int batchLimit(Lane lane) {
        return Math.min(lane.batchLimit(), settings.batchEvents());
    }

    /** A limit that was lowered comes back by a quarter with each good turn. */
    Settlement flowing(List<Outcome> outcomes, int limit) {
        return new Settlement(outcomes, Math.min(settings.batchEvents(), limit + 1 + limit / 4), null);
    }

    /** The wait grows with the lane's stalls in a row. */
    Settlement stalled(Lane lane, List<Outcome> outcomes, int limit, String reason) {
        var stall = new Settlement.Stall(reason, settings.stall().after(lane.stalls() + 1, random));
        return new Settlement(outcomes, Math.max(1, limit), stall);
    }

    /** Spends one of the event's attempts, or all if it is malformed, and leaves the rest to its lane. */
    Optional<Outcome> blame(Lane lane, Entry entry, Throwable error, boolean malformed) {
        int attempts = entry.attempts() + 1;
        Duration retryIn = malformed || attempts >= settings.attempts()
                ? null
                : settings.retry().after(attempts, random);
        return lane.blame(new Outcome.Failed(entry, Failure.of(error), retryIn), malformed);
    }
}
