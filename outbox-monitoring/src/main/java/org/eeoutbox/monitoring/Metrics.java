package org.eeoutbox.monitoring;

import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.eeoutbox.runtime.Outbox;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Totals;
import org.eeoutbox.store.DatabaseException;

/** Collects the metrics. Those from the database are the same on every node, and their help says so. */
final class Metrics {
    private static final String EVERYWHERE = " Cluster-wide.";

    private final Outbox outbox;
    private final Histogram sendTimes = Histogram.builder()
            .name("outbox_send_seconds")
            .help("How long this node's batches took, from the first message to the broker's commit.")
            .classicOnly()
            .classicUpperBounds(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
            .withoutExemplars()
            .build();

    Metrics(Outbox outbox) {
        this.outbox = outbox;
        outbox.onBatchSent(time -> sendTimes.observe(time.toNanos() / 1e9));
    }

    /** Without the database, the node's own metrics are still given. */
    MetricSnapshots collect() {
        var all = new ArrayList<MetricSnapshot>();
        boolean answered = true;
        try {
            all.addAll(counters(outbox.store().statistics().totals()));
            all.addAll(gauges(outbox.store().backlog().status(Tenants.ALL)));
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
                Map.of(Labels.EMPTY, outbox.sinceLastTick().toMillis() / 1e3)));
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

    private static List<MetricSnapshot> gauges(Status status) {
        var events = new HashMap<Labels, Long>();
        for (TopicStatus topic : status.topics()) {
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
                        status,
                        "outbox_oldest_waiting_seconds",
                        "The age of the oldest waiting event, or 0.",
                        topic -> topic.counts().oldestWaitingSeconds()),
                perTopic(
                        status,
                        "outbox_oldest_unsent_seconds",
                        "The age of the oldest due event that the broker has not acknowledged, or 0.",
                        topic -> topic.counts().oldestUnsentSeconds()),
                perTopic(
                        status,
                        "outbox_topic_stalled",
                        "Whether its destination is unavailable.",
                        topic -> topic.stalled() ? 1 : 0),
                perTopic(
                        status,
                        "outbox_topic_paused",
                        "Whether an operator has paused it.",
                        topic -> topic.paused() ? 1 : 0));
    }

    private static MetricSnapshot perTopic(
            Status status, String name, String help, Function<TopicStatus, Number> value) {
        return gauge(
                name,
                help + EVERYWHERE,
                status.topics().stream().collect(Collectors.toMap(topic -> Labels.of("topic", topic.topic()), value)));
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
        values.forEach((key, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(Labels.of(label, key))
                .value(value.doubleValue())
                .build()));
        return counter.build();
    }
}
