package org.eeoutbox.internal.monitoring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.eeoutbox.internal.monitoring.Series.MAX_NAMES;
import static org.eeoutbox.internal.monitoring.Series.each;
import static org.eeoutbox.internal.monitoring.Series.events;

import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.FeedConsumer;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;

/** The metrics of what comes after the log: consumers, readers of the feed, queues, and the receivers that empty them. */
final class ConsumerMetrics {
    private ConsumerMetrics() {}

    static List<MetricSnapshot> of(Status status, List<FeedConsumer> feed) {
        Map<Labels, LaneStatus> consumers = lanes(status, lane -> lane.is(Endpoint.Kind.CONSUMER));
        Map<Labels, LaneStatus> receivers = lanes(status, lane -> lane.is(Endpoint.Kind.RECEIVER));
        Map<Labels, LaneStatus> queues = lanes(status, lane -> lane.queue() != null);
        Map<Labels, FeedConsumer> readers =
                feed.stream().collect(Collectors.toMap(reader -> Labels.of("reader", reader.name()), reader -> reader));
        return List.of(
                events(
                        "outbox_consumer_events",
                        "Events that a consumer has yet to apply, by state.",
                        consumers,
                        LaneStatus::counts),
                each(
                        consumers,
                        "outbox_consumer_lag_seconds",
                        "The age of the oldest event that waits for it, or 0.",
                        lane -> lane.counts().oldestWaitingSeconds()),
                each(
                        consumers,
                        "outbox_consumer_stalled",
                        "Whether something that it needs is unavailable.",
                        lane -> lane.stalled() ? 1 : 0),
                each(
                        consumers,
                        "outbox_consumer_paused",
                        "Whether an operator has paused it.",
                        lane -> lane.paused() ? 1 : 0),
                each(
                        receivers,
                        "outbox_receiver_stalled",
                        "Whether it cannot take messages from its source.",
                        lane -> lane.stalled() ? 1 : 0),
                each(
                        receivers,
                        "outbox_receiver_paused",
                        "Whether an operator has paused it.",
                        lane -> lane.paused() ? 1 : 0),
                each(
                        queues,
                        "outbox_queue_messages",
                        "The messages on a broker's queue.",
                        lane -> requireNonNull(lane.queue()).messages()),
                each(
                        queues,
                        "outbox_queue_consumers",
                        "The consumers of a broker's queue.",
                        lane -> requireNonNull(lane.queue()).consumers()),
                each(
                        readers,
                        "outbox_feed_unread_events",
                        "The events that a reader of the feed has yet to read, up to 10,000.",
                        FeedConsumer::behind),
                each(
                        readers,
                        "outbox_feed_lag_seconds",
                        "The age of the oldest of those, or 0.",
                        reader -> Math.max(
                                0,
                                Duration.between(requireNonNullElse(reader.behindSince(), status.at()), status.at())
                                        .toSeconds())),
                each(
                        readers,
                        "outbox_feed_missed",
                        "Whether retention has removed events that it had not read.",
                        reader -> reader.gone() && reader.position() != null ? 1 : 0));
    }

    private static Map<Labels, LaneStatus> lanes(Status status, Predicate<LaneStatus> wanted) {
        return status.lanes().stream()
                .filter(wanted)
                .filter(lane -> !lane.leftOver())
                .limit(MAX_NAMES)
                .collect(Collectors.toMap(
                        lane -> Labels.of(
                                "topic",
                                lane.topic(),
                                lane.endpoint().kind().name().toLowerCase(Locale.ROOT),
                                lane.endpoint().name()),
                        lane -> lane,
                        (one, other) -> one));
    }
}
