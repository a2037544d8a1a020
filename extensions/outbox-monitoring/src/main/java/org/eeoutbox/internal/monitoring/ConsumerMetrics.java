package org.eeoutbox.internal.monitoring;

import static java.util.Objects.requireNonNullElse;
import static org.eeoutbox.internal.monitoring.Series.MAX_NAMES;
import static org.eeoutbox.internal.monitoring.Series.OTHERS;
import static org.eeoutbox.internal.monitoring.Series.each;
import static org.eeoutbox.internal.monitoring.Series.events;

import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.FeedConsumer;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;

/** The metrics of what comes after the log: consumers, readers of the feed, queues, and the receivers that empty them. */
final class ConsumerMetrics {
    private ConsumerMetrics() {}

    static List<MetricSnapshot> of(Status status, List<FeedConsumer> feed) {
        Map<Labels, Figures> consumers = lanes(status, lane -> lane.is(Endpoint.Kind.CONSUMER));
        Map<Labels, Figures> receivers = lanes(status, lane -> lane.is(Endpoint.Kind.RECEIVER));
        Map<Labels, Figures> queues = lanes(status, lane -> lane.queue() != null);
        Map<Labels, Figures> tailed = lanes(status, lane -> lane.lagBytes() != null);
        Map<Labels, FeedConsumer> readers =
                feed.stream().collect(Collectors.toMap(reader -> Labels.of("reader", reader.name()), reader -> reader));
        return List.of(
                events(
                        "outbox_consumer_events",
                        "Events that a consumer has yet to apply, by state.",
                        consumers,
                        Figures::counts),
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
                        tailed,
                        "outbox_capture_lag_bytes",
                        "How much of its log a database has, or keeps, beyond a capture.",
                        Figures::lagBytes),
                each(queues, "outbox_queue_messages", "The messages on a broker's queue.", Figures::messages),
                each(queues, "outbox_queue_consumers", "The consumers of a broker's queue.", Figures::consumers),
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

    /** Those with a backlog keep their own series first. */
    private static Map<Labels, Figures> lanes(Status status, Predicate<LaneStatus> wanted) {
        var lanes = new HashMap<Labels, Figures>();
        status.lanes().stream()
                .filter(wanted)
                .filter(lane -> !lane.leftOver())
                .sorted(Comparator.comparing(lane -> lane.counts().equals(Counts.NONE)))
                .forEachOrdered(lane -> {
                    boolean named = lanes.size() < MAX_NAMES;
                    lanes.merge(
                            Labels.of(
                                    "topic",
                                    named ? lane.topic() : OTHERS,
                                    lane.endpoint().kind().name().toLowerCase(Locale.ROOT),
                                    named ? lane.endpoint().name() : OTHERS),
                            Figures.of(lane),
                            Figures::plus);
                });
        return lanes;
    }

    /** Of one lane, or of several that share a series. */
    private record Figures(
            Counts counts, boolean stalled, boolean paused, long messages, int consumers, long lagBytes) {
        static Figures of(LaneStatus lane) {
            LaneStatus.Queue queue = lane.queue();
            return new Figures(
                    lane.counts(),
                    lane.stalled(),
                    lane.paused(),
                    queue == null ? 0 : queue.messages(),
                    queue == null ? 0 : queue.consumers(),
                    requireNonNullElse(lane.lagBytes(), 0L));
        }

        Figures plus(Figures other) {
            return new Figures(
                    counts.plus(other.counts),
                    stalled || other.stalled,
                    paused || other.paused,
                    messages + other.messages,
                    consumers + other.consumers,
                    Math.max(lagBytes, other.lagBytes));
        }
    }
}
