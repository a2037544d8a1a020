package org.eeoutbox.internal.receive;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;
import org.jspecify.annotations.Nullable;

/** This node's way to one receiver's source. */
public record Sources(ReceiverRow row, Settings settings, Routing routing, Clock clock) implements SourceReader.Opener {
    private static final Duration NOTE_AGAIN_AFTER = Duration.ofMinutes(1);

    /** A node whose broker is not the others' would find an empty queue, and keep them from the real one. */
    @Override
    public boolean isUsable() {
        return row.receiver().isFeed()
                || routing.obstacle(row.receiver().from()).isEmpty();
    }

    @Override
    public SourceReader open(@Nullable String position) throws Exception {
        return new Subscribed(subscribe(position), position);
    }

    private Subscription subscribe(@Nullable String position) throws Exception {
        Route from = row.receiver().from();
        if (row.receiver().isFeed()) {
            return new FeedSubscription(
                    from.destination(),
                    requireNonNull(row.receiver().token()),
                    position,
                    settings.relay().sendTimeout());
        }
        String subscriber =
                ("outbox_" + settings.source() + "_" + row.receiver().name()).replaceAll("[^A-Za-z0-9]+", "_");
        return routing.links(from)
                .subscribe(new Source(from.destination(), from.kind() == Route.Kind.TOPIC, subscriber, position));
    }

    private final class Subscribed implements SourceReader {
        private final Subscription subscription;
        private List<Long> noted = List.of();
        private long notedAt;
        private @Nullable String position;

        Subscribed(Subscription subscription, @Nullable String position) {
            this.subscription = subscription;
            this.position = position;
        }

        @Override
        public @Nullable Received next(Duration wait) throws Exception {
            Incoming message = subscription.next(wait);
            Received received = message == null
                    ? null
                    : Received.of(message, row.receiver()).orElseThrow(Oversized::new);
            position = subscription.position();
            return received;
        }

        @Override
        public @Nullable String position() {
            return position;
        }

        @Override
        public void acknowledge() throws Exception {
            subscription.acknowledge();
        }

        @Override
        public void inspect() throws Exception {
            DestinationReport report = subscription.inspect();
            List<Long> figures = List.of(report.messages(), (long) report.consumers());
            if (report.messages() >= 0 && (!figures.equals(noted) || clock.hasPassed(NOTE_AGAIN_AFTER, notedAt))) {
                row.noteBacklog(report.messages(), report.consumers());
                noted = figures;
                notedAt = clock.nanos();
            }
        }

        @Override
        public void close() {
            subscription.close();
        }
    }
}
