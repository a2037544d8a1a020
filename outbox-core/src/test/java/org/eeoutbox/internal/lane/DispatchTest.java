package org.eeoutbox.internal.lane;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.eeoutbox.Envelope;
import org.eeoutbox.Unavailable;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.spi.Outgoing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What a consumer's turn decides. Each word of a batch is a type's letter and a key. This node takes A, F fails, S is
 * unavailable, another node takes B, G is gone and N was never taken.
 */
class DispatchTest {
    private static final Map<String, ConsumerTypes.Taker> TAKERS = Map.of(
            "B", ConsumerTypes.Taker.ANOTHER_NODE, "G", ConsumerTypes.Taker.GONE, "N", ConsumerTypes.Taker.NEVER);

    private final Settings settings = Settings.read(Map.of("outbox.broker.url", "none"), "test");
    private final List<Long> called = new ArrayList<>();
    private Set<UUID> marked = Set.of();
    private long rewoundThrough;

    private final class EveryType implements Handler {
        @Override
        public String consumer() {
            return "stock";
        }

        @Override
        public String topic() {
            return "t";
        }

        @Override
        public String type() {
            return null;
        }

        @Override
        public void inTransaction(Work work) throws Throwable {
            work.run();
        }

        @Override
        public void apply(Envelope event) {
            called.add(event.id().getLeastSignificantBits());
            if (event.type().equals("F")) {
                throw new IllegalStateException();
            }
            if (event.type().equals("S")) {
                throw new Unavailable("down");
            }
        }
    }

    private Settlement apply(Batch batch) {
        var clock = new HandClock();
        var pacing = new Pacing(settings.relay(), new Random(1));
        var handlers = new Handlers(
                List.of(new EveryType()), settings.handlers(), TestDatabase.open(), clock, Runnable::run, Spans.NONE);
        var preparer = new Preparer(
                new EventRules(100), Map.of(), null, (event, id) -> new Outgoing(event, id, false), pacing.parking());
        return new Dispatch(
                        TestLanes.consumer(1, "stock", Lane.Stage.ACTIVE, "shop"),
                        new TypeChoice(TAKERS, marked, Map.of(), rewoundThrough).prepare(batch, preparer),
                        handlers.of("t", "stock").orElseThrow(),
                        pacing,
                        Deadline.forSend(clock, settings.relay(), clock.nanos()))
                .run(Runnable::run, () -> {});
    }

    private static String words(Settlement turn) {
        return turn.outcomes().stream().map(DispatchTest::word).collect(Collectors.joining(" "))
                + (turn.yields() ? " | yields" : turn.stall() == null ? "" : " | stalls");
    }

    private static String word(Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed) {
            return failed.retryIn() == null ? "parked" : "retrying";
        }
        if (outcome instanceof Outcome.Done) {
            return outcome.wasSent() ? "applied" : outcome.entry().kind() == Entry.Kind.IGNORED ? "ignored" : "skipped";
        }
        return outcome instanceof Outcome.Missed ? "missed" : "held";
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            A1 A2 A1; applied applied applied; [1, 2, 3]
            F1 A1 A2; retrying held applied; [1, 3]
            A1 S2 A3; applied | stalls; [1, 2]
            A1 B1 A1 A2; applied | yields; [1, 4]
            F1 B1 A2; retrying held applied; [1, 3]
            G1 A1 N1 A1; missed applied ignored applied; [2, 4]
            F1 G1 N1 A1; retrying missed ignored held; [1]
            """)
    void eachKeyGoesOnAsFarAsItMay(String batch, String outcomes, String calls) {
        assertThat(words(apply(Batch.ofLog(TestLanes.entries(batch))))).isEqualTo(outcomes);
        assertThat(called).hasToString(calls);
    }

    @Test
    void anEventWithAHeldRowIsParkedAndNotPassedOver() {
        assertThat(words(apply(Batch.ofHeld(TestLanes.entries("G1 A1 N2"))))).isEqualTo("parked held parked");
    }

    @Test
    void whatAnotherNodeHasAppliedIsNeitherWaitedForNorMissedAndCountsOnce() {
        marked = Set.of(new UUID(0, 1), new UUID(0, 2), new UUID(0, 3));
        rewoundThrough = 1;
        assertThat(words(apply(Batch.ofLog(TestLanes.entries("A1 B1 G1 A1")))))
                .isEqualTo("skipped applied applied applied");
        assertThat(called).containsExactly(4L);
    }
}
