package org.eeoutbox.internal.release;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.lane.ConsumerTypes;

/** One thing that a node says it can serve. */
public sealed interface Offer {
    String topic();

    record Destination(String topic, Route route) implements Offer {}

    /** The type is {@link ConsumerTypes#ALL} for a handler that takes every type. */
    record Consumer(String topic, String name, String type) implements Offer {}

    record Receiver(String topic, String name, String address) implements Offer {}

    /** All that an application has. */
    static List<Offer> of(Settings settings, List<Handler> handlers) {
        var offers = new ArrayList<Offer>();
        settings.routes()
                .forEach((topic, routes) -> routes.forEach(route -> offers.add(new Destination(topic, route))));
        handlers.forEach(handler -> offers.add(new Consumer(
                handler.topic(), handler.consumer(), requireNonNullElse(handler.type(), ConsumerTypes.ALL))));
        settings.sources().forEach(source -> offers.add(new Receiver(source.topic(), source.name(), source.address())));
        return offers;
    }
}
