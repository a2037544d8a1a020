package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.eeoutbox.Converter;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.handler.LaneHandlers;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.Links;
import org.jspecify.annotations.Nullable;

/** Follows routes with the transports, converters and handlers that this node has. */
public final class Routing {
    private final Map<String, Links> transports;
    private final Function<String, Optional<Converter>> converters;
    private final Handlers handlers;

    /** The first two are by name. */
    public Routing(Map<String, Links> transports, Function<String, Optional<Converter>> converters, Handlers handlers) {
        this.transports = transports;
        this.converters = converters;
        this.handlers = handlers;
    }

    /** Why this node cannot take a lane's turn, as a sentence without its subject. */
    public Optional<String> obstacle(Lane lane) {
        if (lane.route().kind() != Route.Kind.CONSUMER) {
            return obstacle(lane.route());
        }
        LaneHandlers own = handlers.lanes().get(lane.name());
        // During an upgrade, a node of the old version would pass over the type that the new one has a handler for.
        return own != null && WantedLane.covers(own.types(), lane.types())
                ? Optional.empty()
                : Optional.of("lacks some or all of its handlers");
    }

    public Optional<String> obstacle(Route route) {
        if (route.kind() == Route.Kind.NONE) {
            return Optional.empty();
        }
        Links links = transports.get(route.transport());
        if (links == null) {
            return Optional.of(
                    route.transport().isEmpty()
                            ? "has no route to it any more"
                            : "lacks the transport " + Text.quote(route.transport()));
        }
        if (route.converter() != null && converters.apply(route.converter()).isEmpty()) {
            return Optional.of("lacks the converter " + Text.quote(route.converter()));
        }
        return links.obstacle(route);
    }

    public Links links(Route route) {
        return requireNonNull(transports.get(route.transport()));
    }

    @Nullable
    Converter converter(Route route) {
        return route.converter() == null
                ? null
                : converters.apply(route.converter()).orElseThrow();
    }

    public Handlers handlers() {
        return handlers;
    }

    /** Lets each transport do its checks. */
    public void tick(boolean anyBrokerChallenged) {
        transports.values().forEach(links -> links.tick(anyBrokerChallenged));
    }

    public void close() {
        transports.values().forEach(Links::close);
    }
}
