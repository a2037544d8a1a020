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

    /** Returns what this node lacks to follow a route, if anything. */
    Optional<String> lacks(Route route) {
        if (route.kind() == Route.Kind.NONE) {
            return Optional.empty();
        }
        if (!transports.containsKey(route.transport())) {
            return Optional.of("the transport " + Text.quote(route.transport()));
        }
        if (route.converter() != null && converters.apply(route.converter()).isEmpty()) {
            return Optional.of("the converter " + Text.quote(route.converter()));
        }
        return Optional.empty();
    }
}
