package org.eeoutbox.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {

    @Test
    void everyDelayIsPositiveAndWithinTheCapPastAttempts32And64() {
        var backoff = new Backoff(Duration.ofMillis(1), Duration.ofMinutes(5));
        var random = new Random(1);
        for (int attempt = 1; attempt <= 10_000; attempt++) {
            long doubled = attempt > 19 ? 300_000 : 1L << (attempt - 1);
            assertThat(backoff.after(attempt, random).toMillis()).isPositive().isBetween(doubled / 2, doubled);
        }
    }

    @Test
    void delaysAreSpreadOut() {
        var backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));
        var random = new Random(1);
        assertThat(Stream.generate(() -> backoff.after(5, random)).limit(100).distinct())
                .hasSizeGreaterThan(90);
    }
}
