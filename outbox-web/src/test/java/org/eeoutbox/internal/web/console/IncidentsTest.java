package org.eeoutbox.internal.web.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Trouble;
import org.junit.jupiter.api.Test;

class IncidentsTest {
    private static final Instant NOW = Instant.ofEpochSecond(1000);

    private static LaneStatus lane(String topic, Endpoint at, Counts counts, boolean paused, Long stalledAt) {
        var stall = stalledAt == null ? null : new TopicStatus.Stall("down", Instant.ofEpochSecond(stalledAt), null);
        return new LaneStatus(topic, at, null, counts, paused, null, stall, false, false, null, null, List.of());
    }

    /** A consumer that has missed one event of its first type, two of its second, and so on. */
    private static LaneStatus missing(int types) {
        List<LaneStatus.Type> missed = IntStream.rangeClosed(1, types)
                .mapToObj(n -> new LaneStatus.Type("T " + n, n, 0))
                .toList();
        Endpoint at = Endpoint.consumer("stock");
        return new LaneStatus("t", at, null, Counts.NONE, false, null, null, false, false, null, null, missed);
    }

    private static List<Incident> of(List<LaneStatus> lanes, Trouble... troubles) {
        var status = new Status(NOW, List.of(), lanes, List.of(troubles), true);
        return Incidents.of(status, LaneLine.of(status), List.of(), List::of);
    }

    @Test
    void lanesThatFailAlikeAreOneIncidentSinceTheFirstAndTheWorstComesFirst() {
        Endpoint queue = Endpoint.destination("q");
        assertThat(of(List.of(
                        lane("retried", Endpoint.consumer("stock"), new Counts(0, 0, 1, 0, 0, 0, 30), false, null),
                        lane("late", queue, new Counts(0, 5, 0, 0, 0, 100, 100), false, null),
                        lane("a", queue, Counts.NONE, false, 20L),
                        lane("b", queue, Counts.NONE, false, 10L),
                        lane("well", queue, Counts.NONE, false, null))))
                .extracting(
                        Incident::entry,
                        incident -> incident.since().getEpochSecond(),
                        incident -> incident.lanes().size())
                .containsExactly(
                        tuple("OutboxTopicStalled", 10L, 2),
                        tuple("OutboxFallingBehind", 900L, 1),
                        tuple("OutboxConsumerParked", 970L, 1));
    }

    @Test
    void eachMissedTypeIsAnIncidentAndTheirTroubleShowsOnlyIfThereAreTooMany() {
        var trouble = new Trouble(Duty.TYPES, "", NOW, null);
        assertThat(of(List.of(missing(2)), trouble))
                .extracting(Incident::key)
                .containsExactly("topic=t&consumer=stock&type=T+2", "topic=t&consumer=stock&type=T+1");
        assertThat(of(List.of(missing(11)), trouble))
                .extracting(Incident::kind)
                .hasSize(11)
                .endsWith("miss", "trouble");
    }

    @Test
    void theRunbookHasTheEntryOfEveryIncident() throws Exception {
        var incidents = new ArrayList<>(of(
                List.of(missing(1)),
                new Trouble(Duty.MOVE, "", NOW, null),
                new Trouble(Duty.RETENTION, "", NOW, null)));
        for (Endpoint.Kind kind : Endpoint.Kind.values()) {
            var at = new Endpoint(kind, "x");
            var all = new Counts(0, 1, 1, 1, 1, 100, 100);
            incidents.addAll(of(List.of(
                    lane("a", at, all, false, 1L), lane("b", at, all, false, null), lane("c", at, all, true, null))));
        }
        try (InputStream page = Incidents.class.getResourceAsStream("manual/runbook.md")) {
            assertThat(new String(page.readAllBytes(), StandardCharsets.UTF_8).lines())
                    .containsAll(incidents.stream()
                            .map(incident -> "## " + incident.entry())
                            .toList());
        }
        assertThat(incidents.stream().map(Incident::entry).distinct()).hasSize(11);
    }
}
