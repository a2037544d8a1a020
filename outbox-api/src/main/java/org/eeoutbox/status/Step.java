package org.eeoutbox.status;

import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One transaction of an action on many events.
 *
 * @param events how many it changed
 * @param next the position to go on after; null at the end
 */
public record Step(long events, @Nullable Long next) {
    /** Takes every step, and returns how many events they changed. */
    public static long all(LongFunction<Step> steps) {
        long events = 0;
        for (Long after = 0L; after != null; ) {
            Step step = steps.apply(after);
            events += step.events();
            after = step.next();
        }
        return events;
    }
}
