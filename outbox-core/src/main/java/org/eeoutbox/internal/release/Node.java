package org.eeoutbox.internal.release;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.ConsumerTypes;
import org.eeoutbox.internal.lane.Lane;

/**
 * A node that is running, or has stopped too lately to be forgotten.
 *
 * @param application its {@code outbox.source}
 */
public record Node(
        UUID id, String application, boolean relays, Instant startedAt, boolean running, List<Offer> offers) {
    /** A console or a publish-only copy of an application often lacks its routes, and must not end them. */
    String routeOwner() {
        return application + (relays ? "" : " without a relay");
    }

    <T extends Offer> Stream<T> offers(Class<T> kind, String topic) {
        return offers.stream()
                .filter(offer -> offer.topic().equals(topic))
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    List<Route> routes(String topic) {
        return offers(Offer.Destination.class, topic)
                .map(Offer.Destination::route)
                .toList();
    }

    /**
     * Whether a lane must stay. That is so if a running node declares it, and for the destination that a topic has by
     * default or as its only one.
     */
    public static boolean isInUse(Lane lane, List<Lane> ofTopic, List<Node> running) {
        Predicate<Lane> sends = one -> one.is(Lane.Kind.DESTINATION) && one.isActive();
        return running.stream().anyMatch(node -> node.declares(lane))
                || (sends.test(lane)
                        && (lane.owner() == null
                                || ofTopic.stream().filter(sends).count() == 1));
    }

    /** Whether its settings or its handlers name the lane. */
    private boolean declares(Lane lane) {
        return lane.is(Lane.Kind.CONSUMER)
                ? !types(lane).isEmpty()
                : routes(lane.topic()).stream().anyMatch(route -> RoutePlan.leadsTo(lane, route));
    }

    public boolean declares(ReceiverState receiver) {
        return offers.contains(new Offer.Receiver(receiver.topic(), receiver.name(), receiver.address()));
    }

    /** Whether it has a handler for this type of a consumer's lane. */
    public boolean takes(Lane lane, String type) {
        return types(lane).contains(type) || types(lane).contains(ConsumerTypes.ALL);
    }

    Set<String> types(Lane lane) {
        return offers(Offer.Consumer.class, lane.topic())
                .filter(offer -> offer.name().equals(lane.target()))
                .map(Offer.Consumer::type)
                .collect(Collectors.toSet());
    }
}
