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
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import org.eeoutbox.Converter;
import org.eeoutbox.OutboxException;
import org.eeoutbox.config.Settings;
import org.eeoutbox.relay.Clock;
import org.eeoutbox.relay.Node;
import org.eeoutbox.relay.Relay;
import org.eeoutbox.rules.Text;
import org.eeoutbox.store.Store;
import org.eeoutbox.transport.ArtemisTransport;
import org.eeoutbox.transport.Transport;

/** The running outbox of one application. A plain object, so that hot paths make no calls through the container. */
public final class Outbox implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Outbox.class.getName());
    private static final Duration DEAD_AFTER = Duration.ofSeconds(30);

    private final Settings settings;
    private final Store store;
    private final ExecutorService threads;
    private final Map<String, Transport> transports = new HashMap<>();
    private final Relay relay;
    private volatile long lastTick = System.nanoTime();
    private volatile boolean ticking;

    public Outbox(
            Settings settings, Store store, ThreadFactory factory, Function<String, Optional<Converter>> converters) {
        this.settings = settings;
        this.store = store;
        // Not the container's executor: it is small, and shared with the application, and a send can hang.
        threads = Executors.newCachedThreadPool(task -> {
            Thread thread = factory.newThread(task);
            thread.setName("outbox-relay-" + thread.getId());
            return thread;
        });
        if (settings.relay().enabled()) {
            settings.brokers()
                    .forEach((name, broker) -> transports.put(name, new ArtemisTransport(broker, settings.relay())));
            checkConverters(settings, converters);
        }
        relay = new Relay(new Node(settings, store, transports, converters, threads, Clock.SYSTEM, new Random()));
        settings.routes().forEach(store.routes()::save);
        store.routes().all().forEach((topic, route) -> LOG.log(Level.INFO, "Topic " + topic + " follows " + route));
        LOG.log(
                Level.INFO,
                "EE Outbox has started as " + (settings.relay().enabled() ? "" : "publish-only ") + "node "
                        + settings.node());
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

    public Settings settings() {
        return settings;
    }

    public Store store() {
        return store;
    }

    /** Never blocks and never throws. */
    public void tick() {
        lastTick = System.nanoTime();
        ticking = true;
        prompt(relay::tick);
    }

    /** Never blocks and never throws. */
    public void wake() {
        // Before the first tick the deployment may be unfinished, and the server may refuse to run managed threads.
        if (ticking) {
            prompt(relay::wake);
        }
    }

    private void prompt(Runnable call) {
        try {
            if (settings.relay().enabled()) {
                call.run();
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            LOG.log(Level.WARNING, "The relay could not start a thread, and will try again: " + e);
        }
    }

    public boolean isLive() {
        return !Clock.SYSTEM.hasPassed(DEAD_AFTER, lastTick);
    }

    @Override
    public void close() {
        relay.stop();
        transports.values().forEach(Transport::close);
        threads.shutdown();
        LOG.log(Level.INFO, "EE Outbox has stopped");
    }
}
