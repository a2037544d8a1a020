package org.eeoutbox.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.web.Verdict;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;

/**
 * A lane as a row of a table.
 *
 * @param alone false for one of a topic's several destinations, and for one of a receiver's several sources
 */
public record LaneLine(LaneStatus lane, boolean alone) {
    /** Those in trouble come first. */
    static List<LaneLine> of(Status status) {
        Map<List<String>, Long> rows =
                status.lanes().stream().collect(Collectors.groupingBy(LaneLine::group, Collectors.counting()));
        return status.lanes().stream()
                .map(lane -> new LaneLine(lane, rows.getOrDefault(group(lane), 0L) == 1))
                .sorted(Comparator.comparing((LaneLine line) -> !line.lane.stalled())
                        .thenComparing(line -> line.condition().equals("flowing")))
                .toList();
    }

    private static List<String> group(LaneStatus lane) {
        return lane.is(Endpoint.Kind.DESTINATION)
                ? List.of(lane.topic())
                : List.of(lane.topic(), lane.endpoint().toString());
    }

    /** Names the lane in an action. A topic's only destination goes by the topic, which may have no lane yet. */
    public String query() {
        return lane.is(Endpoint.Kind.DESTINATION) && alone && !lane.leftOver()
                ? "topic=" + URLEncoder.encode(lane.topic(), UTF_8)
                : exact();
    }

    /** Names the lane by its topic and its endpoint, as a filter and a removal need. */
    public String exact() {
        return "topic=" + URLEncoder.encode(lane.topic(), UTF_8) + "&" + LaneQuery.of(lane.topic(), lane.endpoint());
    }

    /** Tells the row from every other, from one refresh to the next. */
    public String key() {
        return lane.from() == null ? exact() : exact() + " " + lane.from();
    }

    /** A destination goes by its topic. */
    public String name() {
        return lane.is(Endpoint.Kind.DESTINATION)
                ? lane.topic()
                : lane.endpoint().name();
    }

    public String where() {
        return switch (lane.endpoint().kind()) {
            case DESTINATION ->
                lane.endpoint().name().equals("none")
                        ? "to no broker"
                        : "to " + lane.endpoint().name();
            case CONSUMER -> "of " + lane.topic();
            case RECEIVER -> "from " + lane.from() + (lane.isCapture() ? "" : " into " + lane.topic());
        };
    }

    public String condition() {
        if (lane.leftOver()) {
            return "left-over";
        }
        if (lane.paused()) {
            return "paused";
        }
        if (lane.removable()) {
            return "unattended";
        }
        if (lane.stall() != null) {
            return "stalled";
        }
        if (lane.counts().parked() > 0) {
            return "parked";
        }
        if (lane.missed() > 0) {
            return "missed";
        }
        if (Verdict.isLate(lane)) {
            return "behind";
        }
        return lane.counts().retrying() > 0 ? "retrying" : "flowing";
    }

    /** Empty unless its broker or its database has told. */
    public String queue() {
        if (lane.lagBytes() != null) {
            return Words.number(lane.lagBytes() >> 20) + " MiB of log behind";
        }
        LaneStatus.Queue queue = lane.queue();
        return queue == null
                ? ""
                : Words.count(queue.messages(), "message") + ", " + Words.count(queue.consumers(), "consumer");
    }

    /** A malformed topic has a lane, for its parked events, but takes no action of its own. */
    public boolean isOperable() {
        return EventRules.isTopic(lane.topic());
    }

    /** As in "3 waiting for up to 5 min, 2 parked". */
    public String backlog() {
        Counts counts = lane.counts();
        return Stream.of(
                        counts.waiting() == 0
                                ? ""
                                : Words.number(counts.waiting()) + " waiting for up to "
                                        + Words.duration(counts.oldestWaitingSeconds()),
                        counts.retrying() == 0 ? "" : Words.number(counts.retrying()) + " retrying",
                        counts.parked() == 0 ? "" : Words.number(counts.parked()) + " parked",
                        counts.held() == 0 ? "" : Words.number(counts.held()) + " held",
                        lane.missed() == 0 ? "" : Words.number(lane.missed()) + " missed")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /** A pause is for all of a receiver's sources, so a button on its old one would stop the new one. */
    public boolean isPausable() {
        return alone || !lane.leftOver() || !lane.is(Endpoint.Kind.RECEIVER);
    }

    public boolean hasEvents() {
        return !lane.is(Endpoint.Kind.RECEIVER);
    }
}
