package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.node.Clock;

/** The time that a batch has for its sends. */
record Deadline(Clock clock, long start, Duration length) {

    private static final int SAFETY_FACTOR = 8;

    /** Ends after the send timeout, or sooner if a slow read or a pause has used up the lease. */
    static Deadline forSend(Clock clock, RelaySettings settings, long claimedAt) {
        long now = clock.nanos();
        Duration leaseLeft =
                settings.lease().minus(RelaySettings.LEASE_MARGIN.dividedBy(2)).minusNanos(now - claimedAt);
        return new Deadline(clock, now, Collections.min(List.of(settings.sendTimeout(), leaseLeft)));
    }

    boolean hasPassed() {
        return isOlderThan(length);
    }

    boolean isSpent(int onePartIn) {
        return isOlderThan(length.dividedBy(onePartIn));
    }

    /** How many steps of this length surely fit into the time that is left, and at least one. */
    int roomFor(Duration step) {
        return (int) Math.max(
                1, Math.min(Integer.MAX_VALUE, left().toNanos() / SAFETY_FACTOR / Math.max(1, step.toNanos())));
    }

    Duration left() {
        return length.minusNanos(clock.nanos() - start);
    }

    private boolean isOlderThan(Duration age) {
        return clock.hasPassed(age, start);
    }
}
