package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.rules.Failure;

/** How large a lane's next batch may be, and how long a failed event or a stalled lane waits. */
public record Pacing(RelaySettings settings, RandomGenerator random) {

    int batchLimit(Lane lane) {
        return Math.min(lane.batchLimit(), settings.batchEvents());
    }

    /** A limit that was lowered comes back by a quarter with each good turn. */
    Settlement flowing(List<Outcome> outcomes, int limit) {
        return new Settlement(outcomes, Math.min(settings.batchEvents(), limit + 1 + limit / 4), null);
    }

    /** The wait grows with the lane's stalls in a row. */
    Settlement stalled(Lane lane, List<Outcome> outcomes, int limit, String reason) {
        return new Settlement(outcomes, Math.max(1, limit), stall(reason, lane.stalls() + 1));
    }

    public Stall stall(String reason, int inARow) {
        return new Stall(reason, settings.stall().after(inARow, random));
    }

    /** Spends one of the event's attempts, or all if it is hopeless. It is retried and in the end parked, while other keys go on. */
    Outcome failed(Entry entry, Throwable error, boolean hopeless) {
        int attempts = entry.attempts() + 1;
        Duration retryIn = hopeless || attempts >= settings.attempts()
                ? null
                : settings.retry().after(attempts, random);
        return new Outcome.Failed(entry, Failure.of(error), retryIn);
    }

    Blame parking() {
        return (entry, error, hopeless) -> Optional.of(failed(entry, error, hopeless));
    }
}
