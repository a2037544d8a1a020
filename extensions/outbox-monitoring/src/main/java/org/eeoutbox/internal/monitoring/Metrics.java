package org.eeoutbox.internal.monitoring;

import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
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
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.assembly.Pulse;
import org.eeoutbox.internal.jdbc.DatabaseException;
import org.eeoutbox.internal.status.Statistics;
import org.eeoutbox.internal.status.StatusReporter;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Totals;

/** Collects the metrics. Those from the database are the same on every node, and their help says so. */
final class Metrics {
    private static final String EVERYWHERE = " Cluster-wide.";

    /** Every series costs the monitoring system, so topics and consumers past this number share one. */
    private static final int MAX_NAMES = 500;

    private static final String OTHERS = "(others)";

    private final Statistics statistics;
    private final StatusReporter reporter;
    private final Pulse pulse;
    private final Histogram sendTimes = Histogram.builder()
            .name("outbox_send_seconds")
            .help("How long this node's batches took, from the first message to the broker's commit.")
            .classicOnly()
            .classicUpperBounds(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
            .withoutExemplars()
            .build();

    Metrics(Statistics statistics, StatusReporter reporter, Pulse pulse) {
        this.statistics = statistics;
        this.reporter = reporter;
        this.pulse = pulse;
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
            all.addAll(gauges(capped(status.topics())));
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
                Map.of(Labels.EMPTY, pulse.sinceLastTick().toMillis() / 1e3)));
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
                        totals.duplicates()));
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

    private static List<MetricSnapshot> gauges(List<TopicStatus> topics) {
        var events = new HashMap<Labels, Long>();
        for (TopicStatus topic : topics) {
            Counts is = topic.counts();
            Map.of(
                            "scheduled",
                            is.scheduled(),
                            "waiting",
                            is.waiting(),
                            "retrying",
                            is.retrying(),
                            "held",
                            is.held(),
                            "parked",
                            is.parked())
                    .forEach((state, count) -> events.put(Labels.of("topic", topic.topic(), "state", state), count));
        }
        return List.of(
                gauge("outbox_events", "Unsent events by state." + EVERYWHERE, events),
                perTopic(
                        topics,
                        "outbox_oldest_waiting_seconds",
                        "The age of the oldest waiting event, or 0.",
                        topic -> topic.counts().oldestWaitingSeconds()),
                perTopic(
                        topics,
                        "outbox_oldest_unsent_seconds",
                        "The age of the oldest due event that the broker has not acknowledged, or 0.",
                        topic -> topic.counts().oldestUnsentSeconds()),
                perTopic(
                        topics,
                        "outbox_topic_stalled",
                        "Whether its destination is unavailable.",
                        topic -> topic.stalled() ? 1 : 0),
                perTopic(
                        topics,
                        "outbox_topic_paused",
                        "Whether an operator has paused it.",
                        topic -> topic.paused() ? 1 : 0));
    }

    private static MetricSnapshot perTopic(
            List<TopicStatus> topics, String name, String help, Function<TopicStatus, Number> value) {
        return gauge(
                name,
                help + EVERYWHERE,
                topics.stream().collect(Collectors.toMap(topic -> Labels.of("topic", topic.topic()), value)));
    }

    private static MetricSnapshot gauge(String name, String help, Map<Labels, ? extends Number> values) {
        var gauge = GaugeSnapshot.builder().name(name).help(help);
        values.forEach((labels, value) -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        return gauge.build();
    }

    private static MetricSnapshot counter(String name, String help, String label, Map<String, Long> values) {
        var counter = CounterSnapshot.builder().name(name).help(help + EVERYWHERE);
        // The largest keep their names, so that the sum of the others never falls.
        var capped = new HashMap<String, Long>();
        values.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .forEachOrdered(one ->
                        capped.merge(capped.size() < MAX_NAMES ? one.getKey() : OTHERS, one.getValue(), Long::sum));
        capped.forEach((key, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(Labels.of(label, key))
                .value(value.doubleValue())
                .build()));
        return counter.build();
    }
}
