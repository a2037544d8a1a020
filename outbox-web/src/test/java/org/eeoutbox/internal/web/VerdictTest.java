package org.eeoutbox.internal.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Trouble;
import org.junit.jupiter.api.Test;

class VerdictTest {
    private static final TopicStatus.Stall DOWN = new TopicStatus.Stall("down", Instant.EPOCH, null);

    private static TopicStatus topic(String name, long waiting, long seconds, boolean paused, TopicStatus.Stall stall) {
        return new TopicStatus(name, new Counts(5, waiting, 0, 0, 0, seconds, seconds), paused, null, stall);
    }

    private static Verdict of(TopicStatus... topics) {
        return of(Endpoint.destination("q"), topics);
    }

    private static Verdict of(Endpoint at, TopicStatus... topics) {
        List<LaneStatus> lanes = Stream.of(topics)
                .map(it -> new LaneStatus(
                        it.topic(),
                        at,
                        null,
                        it.counts(),
                        it.paused(),
                        null,
                        it.stall(),
                        false,
                        false,
                        null,
                        null,
                        List.of()))
                .toList();
        return Verdict.of(new Status(Instant.EPOCH, List.of(topics), lanes, List.of(), true));
    }

    @Test
    void aConsumerGoesByItsOwnName() {
        assertThat(of(Endpoint.consumer("stock"), topic("a", 1, 5, false, DOWN), topic("b", 1, 5, false, DOWN)))
                .isEqualTo(new Verdict(
                        Verdict.Health.FAILING, "Consumer stock is stalled, with 2 events waiting for up to 5 s."));
    }

    @Test
    void youngAndScheduledEventsAreHealthy() {
        assertThat(of(topic("a", 3, 59, false, null)))
                .isEqualTo(new Verdict(Verdict.Health.HEALTHY, "All is well: 3 events are on the way."));
    }

    @Test
    void eventsThatNoRelayTakesAreNotHealthy() {
        assertThat(of(topic("a", 1, 3700, false, null)))
                .isEqualTo(new Verdict(
                        Verdict.Health.DEGRADED,
                        "Topic a is falling behind, with 1 event waiting for up to 1 h 1 min."));
    }

    @Test
    void theWorstComesFirstAndAPausedTopicIsNotStalled() {
        assertThat(of(topic("a", 0, 0, true, DOWN), topic("b", 1000, 5, false, DOWN), topic("c", 1, 90, false, DOWN)))
                .isEqualTo(new Verdict(
                        Verdict.Health.FAILING,
                        "2 topics are stalled, with 1,001 events waiting for up to 1 min; topic a is paused."));
    }

    @Test
    void aTroubleIsNeverAllIsWell() {
        var move = new Trouble(Duty.MOVE, "disk full", Instant.EPOCH, "a");
        var retention = new Trouble(Duty.RETENTION, "read-only", Instant.EPOCH, "a");
        assertThat(Verdict.of(new Status(Instant.EPOCH, List.of(), List.of(), List.of(retention), true)))
                .isEqualTo(new Verdict(Verdict.Health.DEGRADED, "Retention is failing."));
        assertThat(Verdict.of(new Status(Instant.EPOCH, List.of(), List.of(), List.of(retention, move, move), true)))
                .isEqualTo(
                        new Verdict(Verdict.Health.FAILING, "Events are not entering the log; retention is failing."));
    }

    private static Verdict of(List<Trouble> troubles, LaneStatus lane) {
        var topic = new TopicStatus(lane.topic(), lane.counts(), false, null, null);
        return Verdict.of(new Status(Instant.EPOCH, List.of(topic), List.of(lane), troubles, true));
    }

    private static LaneStatus stock(LaneStatus.Type... types) {
        Endpoint at = Endpoint.consumer("stock");
        return new LaneStatus("t", at, null, Counts.NONE, false, null, null, false, false, null, null, List.of(types));
    }

    @Test
    void missedEventsAreNamedByTypeAndNumberWithTheLargestFirst() {
        LaneStatus lane = stock(
                new LaneStatus.Type("A", 1, 0),
                new LaneStatus.Type("B", 2000, 0),
                new LaneStatus.Type("C", 3, 9),
                new LaneStatus.Type("D", 4, 0));
        assertThat(of(List.of(new Trouble(Duty.TYPES, "", Instant.EPOCH, null)), lane))
                .isEqualTo(
                        new Verdict(
                                Verdict.Health.DEGRADED,
                                "Consumer stock has missed 2,000 events of the type B; consumer stock has missed 4 events of the type D; consumer stock has missed 3 events of the type C; 1 more event was missed."));
    }

    @Test
    void ignoredEventsAreHealthyAndNotCalledDelivered() {
        assertThat(of(List.of(), stock(new LaneStatus.Type("A", 0, 5))))
                .isEqualTo(
                        new Verdict(
                                Verdict.Health.HEALTHY,
                                "All is well: everything that is due has been delivered, except for types that a consumer does not take."));
    }

    @Test
    void aLeftOverLaneIsOnlyThatAlsoForATenantWhoGetsNoTrouble() {
        var counts = new Counts(0, 3, 1, 0, 0, 900, 900);
        var lane = new LaneStatus(
                "t", Endpoint.destination("q"), null, counts, true, null, DOWN, true, true, null, null, List.of());
        assertThat(List.of(of(List.of(), lane), of(List.of(new Trouble(Duty.LANES, "", Instant.EPOCH, null)), lane)))
                .containsOnly(new Verdict(Verdict.Health.DEGRADED, "A lane is left over."));
    }
}
