package org.eeoutbox.internal.lane;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.resend.ResendDriver;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the relay decides for a batch. Events are given by their keys, and one whose key ends in "!" is malformed. */
class DeliveryTest {
    private static final Blame RESEND = ResendDriver.BLAME;

    private final RelaySettings settings =
            Settings.read(Map.of("outbox.broker.url", "none"), "test").relay();
    private final HandClock clock = new HandClock();
    private final ScriptedLink link = new ScriptedLink();
    private final Pacing pacing = new Pacing(settings, new Random(1));
    private final Blame parking = pacing.parking();
    private int attemptsSpent;

    private Settlement deliver(Blame blame, String keys) {
        var entries = new ArrayList<Entry>();
        for (String key : keys.split(" ")) {
            Payload payload = Payload.of(key.endsWith("!") ? "{" : "{}", Payload.JSON);
            var event = new RawEvent(
                    UUID.randomUUID(), "t", "T", "/test", key.replace("!", ""), null, null, null, null, payload);
            long position = entries.size() + 1;
            entries.add(
                    new Entry(position, position, Instant.EPOCH, 0, 2, attemptsSpent, Entry.Kind.SEND, false, event));
        }
        var preparer =
                new Preparer(new EventRules(100), Map.of(), null, (event, id) -> new Outgoing(event, id, false), blame);
        return new Delivery(
                        TestLanes.destination(1, "queue:t"),
                        Prepared.all(entries, preparer::prepare),
                        100,
                        pacing,
                        blame)
                .send(link, Deadline.forSend(clock, settings, clock.nanos()), () -> {});
    }

    private static String words(Settlement settlement) {
        return settlement.outcomes().stream().map(DeliveryTest::word).collect(Collectors.joining(" "));
    }

    private static String word(Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed) {
            return failed.retryIn() == null ? "parked" : "retrying";
        }
        if (outcome instanceof Outcome.Done done) {
            return done.repeat() ? "repeat" : done.wasSent() ? "sent" : "skipped";
        }
        return "held";
    }

    @Test
    void aBrokerWithTransactionsGetsTheBatchInOneRoundAndTheNextBatchMayBeLarger() {
        Settlement result = deliver(parking, "a a b");

        assertThat(link.sends).hasToString("[[1, 2, 3]]");
        assertThat(words(result)).isEqualTo("sent sent sent");
        assertThat(result.batchLimit()).isGreaterThan(100);
    }

    @Test
    void orderedByKeyWithoutTransactionsAKeyThatComesAgainWaitsForTheNextRound() {
        link.atomic = false;
        assertThat(words(deliver(parking, "a b a a a c b d c")))
                .isEqualTo("sent ".repeat(9).strip());
        // The first round shows how many there is time for.
        assertThat(link.sends).hasToString("[[1, 2], [3, 6, 7, 8], [4, 9], [5]]");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 40, 300, 1200})
    void atLeastOnceATurnThatRunsOutOfTimeRecordsAllThatWasStored(int roundMillis) {
        link.atomic = false;
        link.answer = positions -> {
            clock.sleep(Duration.ofMillis(roundMillis));
            return new SendResult.Accepted();
        };
        var random = new Random(roundMillis);
        String keys = Stream.generate(() -> random.nextBoolean() ? "hot" : "k" + random.nextInt(50))
                .limit(8000)
                .collect(Collectors.joining(" "));
        long start = clock.nanos();

        Settlement result = deliver(parking, keys);

        assertThat(result.outcomes())
                .extracting(outcome -> outcome.entry().position())
                .hasSizeLessThan(8000)
                .containsExactlyInAnyOrderElementsOf(link.stored);
        assertThat(clock.hasPassed(settings.sendTimeout(), start)).isFalse();
    }

    @Test
    void orderedByKeyAStallInALaterRoundRecordsNothingPastItsFirstEvent() {
        link.atomic = false;
        link.answer = positions -> positions.contains(3L)
                ? new SendResult.Unavailable(new Exception("full"), false)
                : new SendResult.Accepted();

        Settlement result = deliver(parking, "a a a b");

        assertThat(link.stored).containsExactly(1L, 2L, 4L);
        assertThat(words(result)).isEqualTo("sent sent");
        assertThat(result.batchLimit()).isOne();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void containedTheGuiltyEventIsFoundAndOnlyItsKeyIsHeld(boolean atomic) {
        link.atomic = atomic;
        link.refuse(2);

        assertThat(words(deliver(parking, "a b c b a"))).isEqualTo("sent retrying sent held sent");
        assertThat(link.stored).containsExactly(1L, 3L, 5L);
    }

    @Test
    void anEventIsParkedAtItsLastAttemptOrAtOnceIfItIsMalformed() {
        assertThat(words(deliver(parking, "a! a b"))).isEqualTo("parked held sent");

        attemptsSpent = settings.attempts() - 1;
        link.refuse(1);
        assertThat(words(deliver(parking, "a a!"))).isEqualTo("parked held");
    }

    @Test
    void patientNoEventIsBlamedWhileTheProbeFailsToo() {
        link.refuse(2);
        link.probePasses = false;

        Settlement result = deliver(parking, "a b");

        assertThat(result.outcomes()).isEmpty();
        assertThat(result.stall().reason()).contains("refused");
    }

    @ParameterizedTest
    @CsvSource({"3, sent", "4, retrying"})
    void patientAnEventIsBlamedOnlyAfterFourFailuresRunning(int failures, String outcome) {
        link.answer = positions ->
                link.sends.size() <= failures ? new SendResult.Failed(new Exception()) : new SendResult.Accepted();

        assertThat(words(deliver(parking, "a"))).isEqualTo(outcome);
        assertThat(link.probes).isEqualTo(failures);
    }

    @Test
    void aBatchThatWasTooMuchIsHalved() {
        link.answer = positions -> new SendResult.Unavailable(new Exception("full"), true);

        assertThat(deliver(parking, "a b c d e f").batchLimit()).isEqualTo(3);
    }

    @Test
    void atLeastOnceKnownMessagesCountAsRepeatsAndTheRestGoTogetherAgain() {
        link.answer = positions -> positions.get(0) <= 2 ? new SendResult.Duplicate() : new SendResult.Accepted();

        assertThat(words(deliver(parking, "a a a a a"))).isEqualTo("repeat repeat sent sent sent");
        assertThat(link.sends).hasToString("[[1, 2, 3, 4, 5], [1], [2], [3], [4, 5]]");
    }

    @Test
    void noRoundStartsOnceHalfOfTheDeadlineIsSpent() {
        link.atomic = false;
        link.answer = positions -> {
            clock.sleep(Duration.ofSeconds(2));
            return new SendResult.Accepted();
        };

        Settlement result = deliver(parking, "a a b a a");

        assertThat(words(result)).isEqualTo("sent sent sent");
        assertThat(result.stall()).isNull();
    }

    @Test
    void aResendSkipsWhatIsMalformedAndWaitsAtWhatIsRejected() {
        link.refuse(3);

        Settlement result = deliver(RESEND, "a! a b c");

        assertThat(words(result)).isEqualTo("skipped sent");
        assertThat(link.stored).containsExactly(2L);
        assertThat(result.stall().reason()).contains("at position 3").doesNotContain("refused");
    }
}
