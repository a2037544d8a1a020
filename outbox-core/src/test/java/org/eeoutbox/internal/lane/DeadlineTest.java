package org.eeoutbox.internal.lane;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlineTest {
    private final RelaySettings settings =
            Settings.read(Map.of("outbox.broker.url", "none"), "test").relay();
    private final HandClock clock = new HandClock();

    @ParameterizedTest
    @CsvSource({"0, 5000", "4000, 5000", "7000, 2000"})
    void itIsTheSendTimeoutOrWhatIsLeftOfTheLeaseLessASecond(long sinceClaim, long length) {
        long claimedAt = clock.nanos();
        clock.sleep(Duration.ofMillis(sinceClaim));
        Deadline deadline = Deadline.forSend(clock, settings, claimedAt);

        clock.sleep(Duration.ofMillis(length / 2 - 1));
        assertThat(deadline.isSpent(2)).isFalse();
        clock.sleep(Duration.ofMillis(length / 2));
        assertThat(deadline.isSpent(2)).isTrue();
        assertThat(deadline.hasPassed()).isFalse();
        clock.sleep(Duration.ofMillis(1));
        assertThat(deadline.hasPassed()).isTrue();
    }

    @Test
    void aNodeThatHasSleptPastItsLeaseHasNoTimeToSend() {
        long claimedAt = clock.nanos();
        clock.sleep(settings.lease());

        assertThat(Deadline.forSend(clock, settings, claimedAt).hasPassed()).isTrue();
    }
}
