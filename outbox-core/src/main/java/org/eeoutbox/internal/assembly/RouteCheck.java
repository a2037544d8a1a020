package org.eeoutbox.internal.assembly;

import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.rules.Text;

/** Checks that the application has what its routes and receivers name. */
final class RouteCheck {
    private RouteCheck() {}

    static void run(Settings settings, Host host) {
        settings.routes()
                .forEach((topic, routes) -> routes.forEach(route -> check("The route of topic " + topic, route, host)));
        settings.receivers().forEach(receiver -> check("The receiver " + receiver.name(), receiver.from(), host));
    }

    private static void check(String what, Route route, Host host) {
        Optional<String> unknown = Route.jndiName(route.destination()).filter(name -> !host.hasDestination(name));
        if (unknown.isPresent()) {
            throw new OutboxException("%s names %s, but this application has no JMS queue or topic of that JNDI name"
                    .formatted(what, Text.quote(unknown.get())));
        }
        String converter = route.converter();
        if (converter != null && host.converter(converter).isEmpty()) {
            throw new OutboxException("%s names the converter %s, but no Converter bean is @Named so"
                    .formatted(what, Text.quote(converter)));
        }
    }
}
