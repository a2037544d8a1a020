package org.eeoutbox.relay;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.eeoutbox.Converter;
import org.eeoutbox.config.RelaySettings;
import org.eeoutbox.config.Route;
import org.eeoutbox.config.Settings;
import org.eeoutbox.rules.Failure;
import org.eeoutbox.rules.Text;
import org.eeoutbox.status.Troubles;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Memory;
import org.eeoutbox.store.Settlement;
import org.eeoutbox.store.Store;
import org.eeoutbox.transport.Links;

/**
 * What one relay works with.
 *
 * @param transports by name
 * @param converters by name
 * @param threads runs each task at once on a thread of its own; the relay bounds their number
 * @param memory what all batches in flight share
 */
public record Node(
        Settings settings,
        Store store,
        Map<String, Links> transports,
        Function<String, Optional<Converter>> converters,
        Executor threads,
        Clock clock,
        RandomGenerator random,
        Observer observer,
        Troubles troubles,
        Memory memory) {

    RelaySettings relay() {
        return settings.relay();
    }

    /** A wait that grows with a lane's stalls in a row. */
    Settlement.Stall stall(Lane lane, String reason) {
        return new Settlement.Stall(reason, relay().stall().after(lane.stalls() + 1, random));
    }

    /** The most events that a lane's next batch may have. */
    int batchLimit(Lane lane) {
        return Math.min(lane.batchLimit(), relay().batchEvents());
    }

    /** What to record of a turn that has thrown. Its batch may have been too large for the heap or for a timeout. */
    Settlement afterFailure(Lane lane, Throwable error) {
        return new Settlement(
                false,
                List.of(),
                Math.max(1, batchLimit(lane) / 2),
                stall(lane, Failure.of(error).summary()));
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
