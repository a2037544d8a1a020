package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.eeoutbox.Converter;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.Links;
import org.jspecify.annotations.Nullable;

/** Follows routes with the transports and converters that this node has, both by their names. */
public record Routing(Map<String, Links> transports, Function<String, Optional<Converter>> converters) {

    /** Why this node cannot follow a route, as a sentence without its subject. */
    public Optional<String> obstacle(Route route) {
        if (route.kind() == Route.Kind.NONE) {
            return Optional.empty();
        }
        Links links = transports.get(route.transport());
        if (links == null) {
            return Optional.of("lacks the transport " + Text.quote(route.transport()));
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

    /** Lets each transport do its checks. */
    public void tick(boolean anyBrokerChallenged) {
        transports.values().forEach(links -> links.tick(anyBrokerChallenged));
    }

    public void close() {
        transports.values().forEach(Links::close);
    }
}
