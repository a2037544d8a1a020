package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.format.Formats;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.spi.Outgoing;

/** Converts a batch and sends it on its lane's route, for a destination or a resend. */
public record BrokerSender(
        RelaySettings settings, EventRules rules, Routing routing, Pacing pacing, Executor threads, Clock clock) {

    /**
     * How a kind of lane sends.
     *
     * @param idSuffix makes its messages' ids differ from those that other lanes give the same events
     * @param onSent hears how long the broker took, if it took any event
     */
    public record Options(
            String idSuffix, boolean resend, Blame blame, Consumer<Duration> onSent, Runnable whileWaiting) {}

    public Optional<String> obstacle(Lane lane) {
        return routing.obstacle(requireNonNull(lane.route()));
    }

    Batch check(Batch batch) {
        return Preparer.check(rules, batch);
    }

    public Settlement send(Claim claim, Batch batch, Watchdog watchdog, Options options) {
        Lane lane = claim.lane();
        Route route = requireNonNull(lane.route());
        var preparer = new Preparer(
                rules,
                batch.checked(),
                routing.converter(route),
                (event, id) -> Formats.apply(route, new Outgoing(event, id + options.idSuffix(), options.resend())),
                options.blame());
        List<Prepared> events = preparer.converter() == null
                ? Prepared.all(batch.entries(), preparer::prepare)
                : watchdog.whileWaiting(() -> new Conversion(settings, clock, threads).run(preparer, batch));
        // No more is read next time than a slow converter has got through.
        int limit = events.size() < batch.entries().size() ? events.size() : pacing.batchLimit(lane);
        var delivery = new Delivery(lane, events, limit, pacing, options.blame());
        var deadline = Deadline.forSend(clock, settings, claim.claimedAt());
        Settlement settlement;
        try (Link link = routing.links(route).open(route, () -> !deadline.hasPassed())) {
            link.whileCommitting(options.whileWaiting());
            settlement = watchdog.watch(
                    link, deadline, lane.stalls() > 0, () -> delivery.send(link, deadline, watchdog::progress));
        }
        if (settlement.outcomes().stream().anyMatch(Outcome::wasSent)) {
            options.onSent().accept(Duration.ofNanos(clock.nanos() - deadline.start()));
        }
        return settlement;
    }
}
