package org.eeoutbox.internal.config;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** A delay that doubles with each failure, up to a cap. */
public record Backoff(Duration first, Duration cap) {

    /** Returns between half and all of the doubled delay, so that what failed together does not retry together. */
    public Duration after(int failures, RandomGenerator random) {
        double doubled = Math.min((double) cap.toMillis(), Math.scalb((double) first.toMillis(), failures - 1));
        return Duration.ofMillis((long) Math.ceil(doubled * random.nextDouble(0.5, 1)));
    }
}
