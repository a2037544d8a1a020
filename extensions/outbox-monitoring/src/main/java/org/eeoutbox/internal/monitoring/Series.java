package org.eeoutbox.internal.monitoring;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.eeoutbox.status.Counts;

/** Makes gauges and counters. */
final class Series {
    static final String EVERYWHERE = " Cluster-wide.";

    /** Every series costs the monitoring system, so topics and consumers past this number share one. */
    static final int MAX_NAMES = 500;

    static final String OTHERS = "(others)";

    private Series() {}

    /** A gauge of unsent events, with a label for their state. */
    static <T> MetricSnapshot events(String name, String help, Map<Labels, T> things, Function<T, Counts> counts) {
        var events = new HashMap<Labels, Long>();
        things.forEach((labels, thing) -> {
            Counts is = counts.apply(thing);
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
                    .forEach((state, count) -> events.put(labels.add("state", state), count));
        });
        return gauge(name, help + EVERYWHERE, events);
    }

    static <T> MetricSnapshot each(Map<Labels, T> things, String name, String help, Function<T, Number> value) {
        return gauge(
                name,
                help + EVERYWHERE,
                things.entrySet().stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, thing -> value.apply(thing.getValue()))));
    }

    static MetricSnapshot gauge(String name, String help, Map<Labels, ? extends Number> values) {
        var gauge = GaugeSnapshot.builder().name(name).help(help);
        values.forEach((labels, value) -> gauge.dataPoint(GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        return gauge.build();
    }

    static MetricSnapshot counter(String name, String help, String label, Map<String, Long> values) {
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
