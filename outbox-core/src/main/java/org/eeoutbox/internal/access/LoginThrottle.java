package org.eeoutbox.internal.access;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Slows password guessing: a burst of mistakes is free, and after it one more is allowed at each interval.
 *
 * <p>A success does not release it, or a monitor that logs in often would release it for a guesser behind the same proxy.
 */
final class LoginThrottle {
    private static final int MAX_KEYS = 20_000;

    private final long interval;
    private final long tolerance;
    /** When each key's mistakes will have been paid for. */
    private final Map<String, Long> paidAt = new LinkedHashMap<>(16, 0.75f, true);

    LoginThrottle(int burst, Duration interval) {
        this.interval = interval.toNanos();
        tolerance = (burst - 1) * this.interval;
    }

    /** How long until this key may try again; zero if it may now. */
    Duration delay(String key, long now) {
        return Duration.ofNanos(Math.max(0, paidAt.getOrDefault(key, now) - now - tolerance));
    }

    void fail(String key, long now) {
        paidAt.put(key, now + Math.max(0, paidAt.getOrDefault(key, now) - now) + interval);
        if (paidAt.size() > MAX_KEYS) {
            paidAt.remove(paidAt.keySet().iterator().next());
        }
    }
}
