package org.eeoutbox.internal.release;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.Lane;
import org.jspecify.annotations.Nullable;

/**
 * Decides which destinations a topic has. It is every one that a running node declares, so that no node's start takes away
 * what another has said.
 *
 * @param nodes oldest first
 * @param lanes the topic's destinations, oldest first
 * @param brokerExpected whether any node has ever had a default broker
 */
record RoutePlan(String topic, List<Node> nodes, List<Lane> lanes, boolean brokerExpected) {
    /** The list is the whole route of the node that wants it. */
    private record Wanted(Route route, @Nullable String owner, List<Route> among, Instant since) {}

    List<LaneChange> changes() {
        List<Wanted> wanted = wanted();
        var changes = new ArrayList<LaneChange>();
        var kept = new HashSet<Lane>();
        var names = lanes.stream()
                .filter(Lane::isListed)
                .map(lane -> lane.endpoint().name())
                .collect(Collectors.toSet());
        for (Wanted one : wanted) {
            Lane lane = lanes.stream()
                    .filter(stored -> leadsTo(stored, one.route()) && !kept.contains(stored))
                    .min(Comparator.comparing(Lane::stage))
                    .orElse(null);
            if (lane == null || lane.stage() == Lane.Stage.ENDED) {
                changes.add(begin(one, lane, !names.add(one.route().label())));
            } else if (kept.add(lane)
                    && !(lane.isActive()
                            && one.route().equals(lane.route())
                            && Objects.equals(one.owner(), lane.owner()))) {
                changes.add(new LaneChange.Use(lane, one.route(), one.owner()));
            }
        }
        active().filter(lane -> !wanted.isEmpty() && !kept.contains(lane))
                .forEach(lane -> changes.add(
                        new LaneChange.Retire(lane, lane.endsInLog() || (lane.owner() == null && !brokerExpected))));
        return changes;
    }

    /** Empty if the stored lanes stay as they are, as when no node of their application runs. */
    private List<Wanted> wanted() {
        var all = new ArrayList<Wanted>();
        for (Node node : running().toList()) {
            List<Route> routes = node.routes(topic);
            routes.forEach(route -> all.add(new Wanted(
                    route,
                    node.routeOwner(),
                    routes,
                    since(other -> other.routes(topic).contains(route)))));
        }
        Set<String> owners = (all.isEmpty()
                        ? active().map(Lane::owner)
                        : all.stream().map(Wanted::owner))
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
        // A node of such an application that has no route for the topic thereby declares the default.
        Predicate<Node> silent =
                node -> owners.contains(node.routeOwner()) && node.routes(topic).isEmpty();
        Route fallback = fallback();
        if (running().anyMatch(silent) || (owners.isEmpty() && (!lanes.isEmpty() || fallback.equals(Route.NOWHERE)))) {
            all.add(new Wanted(fallback, null, List.of(fallback), since(silent)));
        }
        // Of several settings for one destination, those win that have appeared last.
        var byDestination = new LinkedHashMap<List<String>, Wanted>();
        all.forEach(one -> byDestination.merge(
                List.of(
                        one.route().label(),
                        one.route().kind() == Route.Kind.NONE ? "" : one.route().transport()),
                one,
                (first, next) -> next.since().isAfter(first.since()) ? next : first));
        return List.copyOf(byDestination.values());
    }

    /** A node that has stopped counts too, so that its restart does not make its settings new. */
    private Instant since(Predicate<Node> says) {
        return nodes.stream().filter(says).map(Node::startedAt).findFirst().orElse(Instant.MIN);
    }

    /** In an outbox without a broker, the events of a topic that has handlers end in the log. */
    private Route fallback() {
        boolean handled = nodes.stream()
                        .anyMatch(node -> node.relays()
                                && node.offers(Offer.Consumer.class, topic)
                                        .findAny()
                                        .isPresent())
                || active().anyMatch(lane -> lane.endsInLog() && lane.owner() == null);
        return handled && !brokerExpected ? Route.NOWHERE : Route.defaultFor(topic);
    }

    /** It starts at the hindmost destination that its route no longer has, or else at the oldest. */
    private LaneChange begin(Wanted one, @Nullable Lane ended, boolean qualified) {
        Optional<Lane> replaced = active().filter(lane -> one.among().stream().noneMatch(route -> leadsTo(lane, route)))
                .min(Comparator.comparingLong(Lane::cursor));
        return new LaneChange.Begin(
                one.route().label(),
                one.route(),
                one.owner(),
                qualified,
                ended,
                replaced.or(() -> active().findFirst()).orElse(null),
                replaced.isPresent() && one.route().kind() != Route.Kind.NONE);
    }

    static boolean leadsTo(Lane lane, Route route) {
        Route stored = lane.route();
        return stored != null
                && stored.label().equals(route.label())
                && (lane.endsInLog()
                        || stored.transport().equals(route.transport())
                        || stored.transport().equals(Lane.UNKNOWN_TRANSPORT));
    }

    private Stream<Node> running() {
        return nodes.stream().filter(Node::running);
    }

    private Stream<Lane> active() {
        return lanes.stream().filter(Lane::isActive);
    }
}
