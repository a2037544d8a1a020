package org.eeoutbox.internal.resend;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.lane.Watchdog;
import org.eeoutbox.internal.node.Clock;

/** Gives resends their turns, on one thread and one connection beside those of the live topics. */
public final class Resender {
    private static final long MAX_REST_NANOS = 1_000_000_000;

    private final ResendLanes lanes;
    private final TurnRunner runner;
    private final Clock clock;
    private final BooleanSupplier liveTraffic;
    private final Watchdog watchdog;

    public Resender(ResendLanes lanes, TurnRunner runner, Executor threads, Clock clock, BooleanSupplier liveTraffic) {
        this.lanes = lanes;
        this.runner = runner;
        this.clock = clock;
        this.liveTraffic = liveTraffic;
        watchdog = new Watchdog(clock, threads, () -> {});
    }

    /** Sends one batch, and returns whether there may be another. */
    public boolean step() {
        for (ResendLane lane : lanes.due()) {
            long start = clock.nanos();
            if (runner.run(new ResendTurn(lanes, lane), watchdog)) {
                if (liveTraffic.getAsBoolean()) {
                    // While there is live traffic, a resend works half of the time at most.
                    clock.sleep(Duration.ofNanos(Math.min(clock.nanos() - start, MAX_REST_NANOS)));
                }
                return true;
            }
        }
        return false;
    }

    /** Ends a send that has passed its deadline. */
    public void watch() {
        watchdog.abortIfOverdue();
    }
}
