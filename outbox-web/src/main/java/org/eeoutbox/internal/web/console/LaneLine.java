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
 * @param query names it in an action or a filter
 */
public record LaneLine(LaneStatus lane, String query) {
    /** Those in trouble come first. */
    static List<LaneLine> of(Status status) {
        Map<String, Long> destinations = status.lanes().stream()
                .filter(lane -> lane.is(Endpoint.Kind.DESTINATION))
                .collect(Collectors.groupingBy(LaneStatus::topic, Collectors.counting()));
        return status.lanes().stream()
                .map(lane -> new LaneLine(
                        lane,
                        "topic=" + URLEncoder.encode(lane.topic(), UTF_8)
                                + (lane.is(Endpoint.Kind.DESTINATION)
                                                && destinations.getOrDefault(lane.topic(), 0L) == 1
                                        ? ""
                                        : "&" + LaneQuery.of(lane.endpoint()))))
                .sorted(Comparator.comparing((LaneLine line) -> !line.lane.stalled())
                        .thenComparing(line -> line.condition().equals("flowing")))
                .toList();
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
                        counts.held() == 0 ? "" : Words.number(counts.held()) + " held")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /** The filter for its parked events. */
    public String parked() {
        return "topic=" + URLEncoder.encode(lane.topic(), UTF_8) + "&" + LaneQuery.of(lane.topic(), lane.endpoint());
    }

    public boolean hasEvents() {
        return !lane.is(Endpoint.Kind.RECEIVER);
    }
}
