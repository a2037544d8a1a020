package org.eeoutbox.internal.release;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.transport.BrokersInUse;

/** Says what this node can serve for as long as it runs, and has the lanes follow whenever a node comes or goes. */
public final class Presence {
    private static final Logger LOG = System.getLogger(Presence.class.getName());

    /** It mends what a node that died amid a change has left undone. */
    private static final Duration SYNC_EVERY = Duration.ofMinutes(1);

    private final Database database;
    private final Settings settings;
    private final Handlers handlers;
    private final List<Offer> offers;
    private final Clock clock;
    private final LaneSync sync;
    private final UUID id;
    private final Runnable onSync;
    private Set<UUID> running = Set.of();
    private long syncedAt;
    private volatile long renewedAt;
    private volatile boolean stopped;

    /** The callback runs whenever the lanes may have changed. */
    public Presence(
            Database database,
            Settings settings,
            Handlers handlers,
            Clock clock,
            RandomGenerator random,
            Runnable onSync) {
        this.onSync = onSync;
        this.database = database;
        this.settings = settings;
        this.clock = clock;
        this.handlers = handlers;
        offers = Offer.of(settings, handlers.all());
        sync = new LaneSync(database, settings);
        id = new UUID(random.nextLong(), random.nextLong());
        // The first tick ends the longer life that a node starts with.
        renewedAt = clock.nanos() - Nodes.RENEWAL.toNanos();
    }

    /** Call this before anything is published. */
    public synchronized void start() {
        expectBroker();
        add(true);
        sync(Nodes.survey(database, id));
        report();
    }

    public boolean isDue() {
        return clock.hasPassed(Nodes.RENEWAL, renewedAt);
    }

    public synchronized void renew() {
        renew(clock.hasPassed(SYNC_EVERY, syncedAt));
    }

    /** Puts back what a restore, or emptying the tables, may have taken. */
    public synchronized void restore() {
        expectBroker();
        renew(true);
    }

    private void renew(boolean always) {
        if (stopped) {
            return;
        }
        long start = clock.nanos();
        if (!database.autoCommit(sql -> Nodes.renew(sql, id))) {
            add(false);
            running = Set.of();
        }
        Set<UUID> now = Nodes.survey(database, id);
        if (always || !now.equals(running)) {
            sync(now);
        }
        renewedAt = start;
    }

    /** If the database is away, this node's life runs out instead. */
    public void stop() {
        if (stopped) {
            return;
        }
        stopped = true;
        try {
            database.autoCommit(sql -> {
                Nodes.stop(sql, id);
                return true;
            });
            sync.run();
        } catch (RuntimeException e) {
            LOG.log(Level.DEBUG, "This node could not say that it has stopped", e);
        }
    }

    private void add(boolean starting) {
        handlers.setOfferedAt(Long.MAX_VALUE);
        database.transaction(sql -> {
            Nodes.add(sql, id, settings, offers, starting);
            return true;
        });
        handlers.setOfferedAt(database.autoCommit(Head::read));
    }

    private void sync(Set<UUID> nodes) {
        sync.run();
        running = nodes;
        syncedAt = clock.nanos();
        onSync.run();
    }

    /** Notes for good that this outbox has a default broker, so that no topic's events end in the log by default. */
    private void expectBroker() {
        if (settings.relay().enabled() && settings.brokers().containsKey(Route.DEFAULT_TRANSPORT)) {
            database.transaction(sql -> BrokersInUse.expect(sql, database.dialect(), settings.node()));
        }
    }

    private void report() {
        Set<String> handled = offers.stream()
                .filter(Offer.Consumer.class::isInstance)
                .map(Offer::topic)
                .collect(Collectors.toSet());
        boolean relays = settings.relay().enabled();
        if (!relays && !handled.isEmpty()) {
            LOG.log(
                    Level.WARNING,
                    "This node calls no handlers, since outbox.relay.enabled is false. Another must run this application with a relay");
        }
        List<Lane> declared =
                database.autoCommit(sql -> Lanes.where(sql, new Where("state = 'ACTIVE' AND owner IS NOT NULL")));
        for (Lane lane : declared) {
            LOG.log(
                    Level.INFO,
                    "Topic " + lane + (lane.route() == null ? " is of " + lane.owner() : " follows " + lane.route()));
            if (lane.is(Lane.Kind.DESTINATION)) {
                handled.remove(lane.topic());
            }
        }
        if (relays
                && !settings.brokers().containsKey(Route.DEFAULT_TRANSPORT)
                && database.autoCommit(BrokersInUse::isExpected)) {
            handled.forEach(topic -> LOG.log(
                    Level.WARNING,
                    "Events that are published to %1$s also wait for the broker that this outbox has had. If they are only for handlers, set outbox.route.%1$s.destination=none"
                            .formatted(topic)));
        }
    }
}
