package org.eeoutbox.internal.monitoring;

import static org.eeoutbox.internal.monitoring.Series.EVERYWHERE;
import static org.eeoutbox.internal.monitoring.Series.OTHERS;
import static org.eeoutbox.internal.monitoring.Series.capped;
import static org.eeoutbox.internal.monitoring.Series.counter;
import static org.eeoutbox.internal.monitoring.Series.gauge;

import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;

/** The metrics of the events that consumers have passed over. A left-over consumer counts too, as it does for the duty. */
final class TypeMetrics {
    private TypeMetrics() {}

    static List<MetricSnapshot> of(Status status) {
        return List.of(
                gauge(
                        "outbox_consumer_missed_events",
                        "Events of a type that a consumer used to take, which wait for an operator." + EVERYWHERE,
                        series(status, LaneStatus.Type::missed)),
                counter(
                        "outbox_consumer_ignored",
                        "Events that a consumer has passed over quietly, since it does not take their type.",
                        series(status, LaneStatus.Type::ignored)));
    }

    private static Map<Labels, Long> series(Status status, ToLongFunction<LaneStatus.Type> events) {
        var series = new HashMap<Labels, Long>();
        for (LaneStatus lane : status.lanes()) {
            for (LaneStatus.Type type : lane.types()) {
                if (events.applyAsLong(type) > 0) {
                    series.merge(
                            labels(
                                    lane.topic(),
                                    lane.endpoint().name(),
                                    type.type().isEmpty() ? OTHERS : type.type()),
                            events.applyAsLong(type),
                            Long::sum);
                }
            }
        }
        return capped(series, labels(OTHERS, OTHERS, OTHERS));
    }

    private static Labels labels(String topic, String consumer, String type) {
        return Labels.of("topic", topic, "consumer", consumer, "type", type);
    }
}
