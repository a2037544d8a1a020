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
        var series = new HashMap<Labels, Long>();
        values.forEach((key, value) -> series.put(Labels.of(label, key), value));
        return counter(name, help, capped(series, Labels.of(label, OTHERS)));
    }

    static MetricSnapshot counter(String name, String help, Map<Labels, Long> values) {
        var counter = CounterSnapshot.builder().name(name).help(help + EVERYWHERE);
        values.forEach((labels, value) -> counter.dataPoint(CounterDataPointSnapshot.builder()
                .labels(labels)
                .value(value.doubleValue())
                .build()));
        return counter.build();
    }

    /** The largest keep their labels, so that the sum of a counter's others never falls. */
    static Map<Labels, Long> capped(Map<Labels, Long> values, Labels others) {
        var capped = new HashMap<Labels, Long>();
        values.entrySet().stream()
                .sorted(Map.Entry.<Labels, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .forEachOrdered(one ->
                        capped.merge(capped.size() < MAX_NAMES ? one.getKey() : others, one.getValue(), Long::sum));
        return capped;
    }
}
