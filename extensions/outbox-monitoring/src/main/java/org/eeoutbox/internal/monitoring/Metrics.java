package org.eeoutbox.internal.monitoring;

import static org.eeoutbox.internal.monitoring.Series.MAX_NAMES;
import static org.eeoutbox.internal.monitoring.Series.OTHERS;
import static org.eeoutbox.internal.monitoring.Series.counter;
import static org.eeoutbox.internal.monitoring.Series.each;
import static org.eeoutbox.internal.monitoring.Series.events;
import static org.eeoutbox.internal.monitoring.Series.gauge;

import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.assembly.Scheduler;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.status.Statistics;
import org.eeoutbox.internal.status.StatusReporter;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Totals;

/** Collects the metrics. Those from the database are the same on every node, and their help says so. */
final class Metrics {
    private final Statistics statistics;
    private final StatusReporter reporter;
    private final Tokens tokens;
    private final Scheduler scheduler;
    private final Histogram sendTimes = Histogram.builder()
            .name("outbox_send_seconds")
            .help("How long this node's batches took, from the first message to the broker's commit.")
            .classicOnly()
            .classicUpperBounds(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
            .withoutExemplars()
            .build();

    Metrics(Statistics statistics, StatusReporter reporter, Tokens tokens, Scheduler scheduler) {
        this.tokens = tokens;
        this.statistics = statistics;
        this.reporter = reporter;
        this.scheduler = scheduler;
    }

    void batchSent(Duration time) {
        sendTimes.observe(time.toNanos() / 1e9);
    }

    /** Without the database, the node's own metrics are still given. */
    MetricSnapshots collect() {
        var all = new ArrayList<MetricSnapshot>();
        boolean answered = true;
        try {
            all.addAll(counters(statistics.totals()));
            Status status = reporter.status(Tenants.ALL);
            all.addAll(gauges(capped(sending(status))));
            all.addAll(ConsumerMetrics.of(status, tokens.list()));
            all.addAll(TypeMetrics.of(status));
            all.add(troubles(status));
        } catch (DatabaseException e) {
            answered = false;
        }
        all.add(gauge(
                "outbox_database_up",
                "Whether the database answered this node.",
                Map.of(Labels.EMPTY, answered ? 1 : 0)));
        all.add(gauge(
                "outbox_last_tick_age_seconds",
                "The time since this node's timer last ticked.",
                Map.of(Labels.EMPTY, scheduler.sinceLastTick().toMillis() / 1e3)));
        all.add(sendTimes.collect());
        return new MetricSnapshots(all);
    }

    private static List<MetricSnapshot> counters(Totals totals) {
        return List.of(
                counter("outbox_sent", "Events that the broker has accepted.", "topic", totals.sent()),
                counter(
                        "outbox_repeats",
                        "Events that were sent again, and that the broker recognised.",
                        "topic",
                        totals.repeats()),
                counter(
                        "outbox_inbox_duplicates",
                        "Deliveries that the inbox has skipped.",
                        "consumer",
                        totals.duplicates()),
                counter("outbox_applied", "Events that handlers have applied.", "consumer", totals.applied()),
                counter(
                        "outbox_received",
                        "Messages that have been taken into the log.",
                        "receiver",
                        totals.received()));
    }

    private static MetricSnapshot troubles(Status status) {
        var duties = new HashMap<Labels, Integer>();
        for (Duty duty : Duty.values()) {
            duties.put(
                    Labels.of("duty", duty.name().toLowerCase(Locale.ROOT)),
                    status.troubles().stream().anyMatch(it -> it.duty() == duty) ? 1 : 0);
        }
        return gauge("outbox_trouble", "Whether a duty keeps failing on some node, or its work is overdue.", duties);
    }

    /** Topics with unsent events keep their own series first, those that are not stalled before a flood of stalled ones. */
    private static List<TopicStatus> capped(List<TopicStatus> topics) {
        if (topics.size() <= MAX_NAMES) {
            return topics;
        }
        List<TopicStatus> sorted = topics.stream()
                .sorted(Comparator.comparing(
                                (TopicStatus topic) -> topic.counts().equals(Counts.NONE))
                        .thenComparing(TopicStatus::stalled))
                .toList();
        List<TopicStatus> rest = sorted.subList(MAX_NAMES, sorted.size());
        var others = new TopicStatus(
                OTHERS,
                rest.stream().map(TopicStatus::counts).reduce(Counts.NONE, Counts::plus),
                false,
                null,
                rest.stream()
                        .filter(TopicStatus::stalled)
                        .findAny()
                        .map(TopicStatus::stall)
                        .orElse(null));
        return Stream.concat(sorted.stream().limit(MAX_NAMES), Stream.of(others))
                .toList();
    }

    private static List<MetricSnapshot> gauges(List<TopicStatus> capped) {
        Map<Labels, TopicStatus> topics =
                capped.stream().collect(Collectors.toMap(topic -> Labels.of("topic", topic.topic()), topic -> topic));
        return List.of(
                events("outbox_events", "Unsent events by state.", topics, TopicStatus::counts),
                each(
                        topics,
                        "outbox_oldest_waiting_seconds",
                        "The age of the oldest waiting event, or 0.",
                        topic -> topic.counts().oldestWaitingSeconds()),
                each(
                        topics,
                        "outbox_oldest_unsent_seconds",
                        "The age of the oldest due event that the broker has not acknowledged, or 0.",
                        topic -> topic.counts().oldestUnsentSeconds()),
                each(
                        topics,
                        "outbox_topic_stalled",
                        "Whether one of its destinations is unavailable.",
                        topic -> topic.stall() != null ? 1 : 0),
                each(
                        topics,
                        "outbox_topic_paused",
                        "Whether an operator has paused one of its destinations.",
                        topic -> topic.paused() ? 1 : 0));
    }

    /** Without their consumers, which have metrics of their own. */
    private static List<TopicStatus> sending(Status status) {
        var topics = new TreeMap<String, TopicStatus>();
        for (LaneStatus lane : status.lanes()) {
            if (lane.is(Endpoint.Kind.DESTINATION) && !lane.leftOver()) {
                topics.merge(
                        lane.topic(),
                        new TopicStatus(
                                lane.topic(), lane.counts(), lane.paused(), null, lane.stalled() ? lane.stall() : null),
                        (one, other) -> new TopicStatus(
                                one.topic(),
                                one.counts().plus(other.counts()),
                                one.paused() || other.paused(),
                                null,
                                one.stall() == null ? other.stall() : one.stall()));
            }
        }
        return List.copyOf(topics.values());
    }
}
