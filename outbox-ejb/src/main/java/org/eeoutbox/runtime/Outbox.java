package org.eeoutbox.runtime;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.eeoutbox.Converter;
import org.eeoutbox.OutboxException;
import org.eeoutbox.access.Passwords;
import org.eeoutbox.config.Route;
import org.eeoutbox.config.Settings;
import org.eeoutbox.history.Feed;
import org.eeoutbox.history.Keeper;
import org.eeoutbox.relay.Clock;
import org.eeoutbox.relay.Node;
import org.eeoutbox.relay.Observer;
import org.eeoutbox.relay.Relay;
import org.eeoutbox.rules.EventRules;
import org.eeoutbox.rules.Text;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Troubles;
import org.eeoutbox.store.Memory;
import org.eeoutbox.store.Store;
import org.eeoutbox.transport.BrokerCheck;
import org.eeoutbox.transport.Destinations;
import org.eeoutbox.transport.Links;
import org.eeoutbox.transport.Transports;

/** The running outbox of one application. A plain object, so that hot paths make no calls through the container. */
public final class Outbox implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Outbox.class.getName());
    private static final Duration DEAD_AFTER = Duration.ofSeconds(30);

    private final Settings settings;
    private final Store store;
    private final ExecutorService threads;
    private final Map<String, Links> transports = new HashMap<>();
    private final Relay relay;
    private final Sampler sampler;
    private final Passwords passwords;
    private final Feed feed;
    private final Keeper keeper;
    private final Troubles troubles = new Troubles();
    private final StatusKeeper statusKeeper;
    /** Apart from the relay's, so that slow readers cannot hold up sending. */
    private final Memory requestMemory = new Memory();

    private volatile Consumer<Duration> sendTimes = time -> {};
    private volatile long lastTick = System.nanoTime();
    private volatile boolean ticking;

    public Outbox(Settings settings, Store store, Container container) {
        Function<String, Optional<Converter>> converters = container::converter;
        passwords = new Passwords(settings::user, System::nanoTime);
        this.settings = settings;
        this.store = store;
        keeper = new Keeper(store, settings.history(), troubles, requestMemory);
        statusKeeper = new StatusKeeper(store, settings.node(), troubles);
        // Not the container's executor: it is small, and shared with the application, and a send can hang.
        threads = Executors.newCachedThreadPool(task -> {
            Thread thread = container.newThread(task);
            thread.setName("outbox-relay-" + thread.getId());
            return thread;
        });
        if (settings.relay().enabled()) {
            settings.brokers()
                    .forEach((name, broker) -> transports.put(
                            name,
                            Transports.to(
                                    broker,
                                    settings.relay(),
                                    threads,
                                    container,
                                    new BrokerCheck(store.brokers(), name, broker, settings.node(), troubles),
                                    new Destinations(store.selectors(), name, settings.relay(), troubles))));
            checkDestinations(settings, container);
            checkConverters(settings, converters);
        }
        sampler = new Sampler(store.statistics(), troubles);
        feed = new Feed(store, threads);
        relay = new Relay(new Node(
                settings,
                store,
                transports,
                converters,
                threads,
                Clock.SYSTEM,
                new Random(),
                new Measurements(),
                troubles,
                new Memory()));
        saveRoutes(settings, store);
        LOG.log(
                Level.INFO,
                "EE Outbox has started as " + (settings.relay().enabled() ? "" : "publish-only ") + "node "
                        + settings.node() + ", in the schema " + Text.quote(store.schemaName()));
    }

    private final class Measurements implements Observer {
        @Override
        public void backlogChanged() {
            sampler.changed();
            feed.watch().poke();
        }

        @Override
        public void batchSent(Duration time) {
            sendTimes.accept(time);
        }
    }

    // A console or a publish-only copy of an application often lacks its routes, and must not remove them.
    private static void saveRoutes(Settings settings, Store store) {
        String owner = settings.source() + (settings.relay().enabled() ? "" : " without a relay");
        for (String topic : store.routes().save(owner, settings.routes())) {
            LOG.log(Level.INFO, "Topic " + topic + " no longer has a route in the settings, and follows the default");
        }
        store.routes().all().forEach((topic, route) -> LOG.log(Level.INFO, "Topic " + topic + " follows " + route));
    }

    private static void checkConverters(Settings settings, Function<String, Optional<Converter>> converters) {
        settings.routes().forEach((topic, route) -> {
            String name = route.converter();
            if (name != null && converters.apply(name).isEmpty()) {
                throw new OutboxException(
                        "The route of topic %s names the converter %s, but no Converter bean is @Named so"
                                .formatted(topic, Text.quote(name)));
            }
        });
    }

    private static void checkDestinations(Settings settings, Container container) {
        settings.routes()
                .forEach((topic, route) -> Route.jndiName(route.destination())
                        .filter(name -> container.destination(name).isEmpty())
                        .ifPresent(name -> {
                            throw new OutboxException(
                                    "The route of topic %s names %s, but this application has no JMS queue or topic of that JNDI name"
                                            .formatted(topic, Text.quote(name)));
                        }));
    }

    /** Logs the cause, which servers bury under their own exceptions. */
    public static OutboxException refuseToStart(OutboxException cause) {
        LOG.log(Level.ERROR, "EE Outbox cannot start. " + Text.line(String.valueOf(cause.getMessage()), 4000));
        return cause;
    }

    public Settings settings() {
        return settings;
    }

    public Store store() {
        return store;
    }

    public Status status(Tenants tenants) {
        return statusKeeper.status(tenants);
    }

    /** What requests' bodies and answers share. */
    public Memory requestMemory() {
        return requestMemory;
    }

    public Passwords passwords() {
        return passwords;
    }

    /** Marks an event as applied, in the caller's transaction. Returns false if it already is. */
    public boolean mark(String consumer, String eventId) {
        EventRules.checkInboxKey(consumer, eventId);
        boolean first = store.applied().mark(consumer, eventId);
        if (!first) {
            sampler.duplicate(consumer);
        }
        return first;
    }

    public Feed feed() {
        return feed;
    }

    public Sampler sampler() {
        return sampler;
    }

    /** Sets who is told how long each of this node's batches took to send. */
    public void onBatchSent(Consumer<Duration> listener) {
        sendTimes = listener;
    }

    /** Never blocks and never throws. */
    public void tick() {
        lastTick = System.nanoTime();
        ticking = true;
        prompt(() -> sampler.tick(threads));
        prompt(() -> keeper.tick(threads));
        prompt(() -> statusKeeper.tick(threads));
        if (settings.relay().enabled()) {
            prompt(relay::tick);
        }
    }

    /** Never blocks and never throws. */
    public void wake() {
        // Before the first tick the deployment may be unfinished, and the server may refuse to run managed threads.
        if (ticking && settings.relay().enabled()) {
            prompt(relay::wake);
        }
    }

    /** Has a resend that was just started begin now. */
    public void wakeResends() {
        if (ticking && settings.relay().enabled()) {
            prompt(relay::wakeResends);
        }
    }

    private static void prompt(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException | Error e) {
            LOG.log(Level.WARNING, "The relay could not start a thread, and will try again: " + e);
        }
    }

    public Duration sinceLastTick() {
        return Duration.ofNanos(System.nanoTime() - lastTick);
    }

    public boolean isLive() {
        return sinceLastTick().compareTo(DEAD_AFTER) < 0;
    }

    @Override
    public void close() {
        feed.watch().close();
        relay.stop();
        keeper.stop();
        statusKeeper.stop();
        transports.values().forEach(Links::close);
        threads.shutdown();
        LOG.log(Level.INFO, "EE Outbox has stopped");
    }
}
