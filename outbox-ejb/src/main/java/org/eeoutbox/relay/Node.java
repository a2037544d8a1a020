package org.eeoutbox.relay;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.eeoutbox.Converter;
import org.eeoutbox.config.RelaySettings;
import org.eeoutbox.config.Route;
import org.eeoutbox.config.Settings;
import org.eeoutbox.rules.Text;
import org.eeoutbox.store.Store;
import org.eeoutbox.transport.Links;

/**
 * What one relay works with.
 *
 * @param transports by name
 * @param converters by name
 * @param threads runs each task at once on a thread of its own; the relay bounds their number
 */
public record Node(
        Settings settings,
        Store store,
        Map<String, Links> transports,
        Function<String, Optional<Converter>> converters,
        Executor threads,
        Clock clock,
        RandomGenerator random,
        Observer observer) {

    RelaySettings relay() {
        return settings.relay();
    }

    /** Why this node cannot follow a route, as a sentence without its subject. */
    Optional<String> obstacle(Route route) {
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
}
