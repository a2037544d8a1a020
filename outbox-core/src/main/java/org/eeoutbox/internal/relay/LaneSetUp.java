package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.CaptureSettings;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.Routes;
import org.eeoutbox.internal.lane.WantedLane;

/** Stores this application's routes, consumers and receivers for all nodes, and keeps their lanes in place. */
public final class LaneSetUp {
    private static final Logger LOG = System.getLogger(LaneSetUp.class.getName());

    private final Settings settings;
    private final Routes routes;
    private final List<WantedLane> lanes = new ArrayList<>();

    public LaneSetUp(Database database, Settings settings, Handlers handlers) {
        this.settings = settings;
        routes = new Routes(database);
        handlers.lanes()
                .forEach((lane, own) -> lanes.add(new WantedLane(
                        lane, Route.toConsumer(lane.endpoint().orElseThrow().name()), own.types())));
        if (settings.relay().enabled()) {
            Stream.concat(
                            settings.receivers().stream(),
                            settings.captures().stream().map(CaptureSettings::receiver))
                    .forEach(receiver -> lanes.add(new WantedLane(receiver.lane(), receiver.from(), null)));
        }
    }

    /** Call this at start, before anything is published. */
    public void save() {
        boolean relays = settings.relay().enabled();
        // A console or a publish-only copy of an application often lacks its routes, and must not remove them.
        String owner = settings.source() + (relays ? "" : " without a relay");
        for (LaneName lane : routes.save(owner, settings.routes(), relays ? lanes : List.of())) {
            LOG.log(
                    lane.isOwn() ? Level.INFO : Level.WARNING,
                    lane.isOwn()
                            ? "Topic " + lane.topic()
                                    + " no longer has a route in the settings, and follows the default"
                            : "This application no longer has " + lane
                                    + ". Its lane keeps its place until an operator removes it");
        }
        if (!relays && !lanes.isEmpty()) {
            LOG.log(
                    Level.WARNING,
                    "This node calls no handlers, since outbox.relay.enabled is false. Another must run this application with a relay");
        }
        for (String topic : keep()) {
            LOG.log(
                    Level.WARNING,
                    "Events that are published to %1$s also wait for the broker that this outbox has had. If they are only for handlers, set outbox.route.%1$s.destination=none"
                            .formatted(topic));
        }
        routes.all().forEach((lane, route) -> LOG.log(Level.INFO, "Topic " + lane + " follows " + route));
        lanes.forEach(lane -> LOG.log(Level.INFO, "This application has " + lane.name()));
    }

    /** Puts back what is missing. Returns the topics that have handlers, and wait for a broker that this node lacks. */
    List<String> keep() {
        routes.keep(settings.source(), lanes);
        if (!settings.relay().enabled()) {
            return List.of();
        }
        if (settings.brokers().containsKey(Route.DEFAULT_TRANSPORT)) {
            routes.expectBroker(settings.node());
            return List.of();
        }
        return lanes.stream()
                .map(WantedLane::name)
                .filter(LaneName::isConsumer)
                .map(LaneName::topic)
                .distinct()
                .filter(topic -> !routes.doWithoutBroker(topic))
                .toList();
    }

    /** The part of that which an operator's removal, or another version's start, can undo. */
    void keepLanes() {
        routes.keep(settings.source(), lanes);
    }
}
