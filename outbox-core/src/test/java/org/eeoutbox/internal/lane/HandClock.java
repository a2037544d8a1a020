package org.eeoutbox.internal.lane;

import java.time.Duration;
import org.eeoutbox.internal.node.Clock;

/** Moves only when it is told to. */
public final class HandClock implements Clock {
    // Near the end of its range, where a comparison without a subtraction goes wrong.
    private long nanos = Long.MAX_VALUE - 1_000_000;

    @Override
    public long nanos() {
        return nanos;
    }

    @Override
    public void sleep(Duration time) {
        nanos += time.toNanos();
    }
}
