package org.eeoutbox.internal.assembly;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.lane.Routes;
import org.eeoutbox.internal.rules.Text;

/** Checks the routes of the settings against the application, and stores them for all nodes. */
final class RouteSetUp {
    private static final Logger LOG = System.getLogger(RouteSetUp.class.getName());

    private RouteSetUp() {}

    static void check(String topic, Route route, Host host) {
        Optional<String> unknown = Route.jndiName(route.destination()).filter(name -> !host.hasDestination(name));
        if (unknown.isPresent()) {
            throw new OutboxException(
                    "The route of topic %s names %s, but this application has no JMS queue or topic of that JNDI name"
                            .formatted(topic, Text.quote(unknown.get())));
        }
        String converter = route.converter();
        if (converter != null && host.converter(converter).isEmpty()) {
            throw new OutboxException("The route of topic %s names the converter %s, but no Converter bean is @Named so"
                    .formatted(topic, Text.quote(converter)));
        }
    }

    // A console or a publish-only copy of an application often lacks its routes, and must not remove them.
    static void save(Settings settings, Routes routes) {
        String owner = settings.source() + (settings.relay().enabled() ? "" : " without a relay");
        for (String topic : routes.save(owner, settings.routes())) {
            LOG.log(Level.INFO, "Topic " + topic + " no longer has a route in the settings, and follows the default");
        }
        routes.all().forEach((topic, route) -> LOG.log(Level.INFO, "Topic " + topic + " follows " + route));
    }
}
