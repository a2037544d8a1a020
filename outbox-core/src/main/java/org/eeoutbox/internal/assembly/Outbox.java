package org.eeoutbox.internal.assembly;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.eeoutbox.internal.access.Passwords;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.handler.Handlers;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.Observer;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.relay.Relay;
import org.eeoutbox.internal.relay.RelayBuilder;
import org.eeoutbox.internal.retention.Retention;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.status.Backlog;
import org.eeoutbox.internal.status.Sampler;
import org.eeoutbox.internal.status.Statistics;
import org.eeoutbox.internal.status.StatusReporter;
import org.eeoutbox.internal.status.TroubleRows;
import org.eeoutbox.internal.transport.BrokerCheck;
import org.eeoutbox.internal.transport.BrokersInUse;
import org.eeoutbox.internal.transport.Destinations;
import org.eeoutbox.internal.transport.Links;
import org.eeoutbox.internal.transport.PooledLinks;
import org.eeoutbox.internal.transport.Queues;
import org.eeoutbox.internal.transport.Selectors;
import org.eeoutbox.internal.transport.SendSpans;
import org.eeoutbox.spi.Transport;

/** Builds and stops the parts of one application's outbox that have a state. Only the code that hands them to their users sees it. */
public final class Outbox implements AutoCloseable {
    private static final Logger LOG = System.getLogger(Outbox.class.getName());

    private final Settings settings;
    private final Database database;
    private final ExecutorService threads;
    private final Routing routing;
    private final Relay relay;
    private final Retention retention;
    private final StatusReporter status;
    private final Sampler sampler;
    private final Passwords passwords;
    private final Feed feed;
    private final Scheduler scheduler;

    /** Apart from the relay's, so that slow readers cannot hold up sending. */
    private final Memory requestMemory = new Memory();

    private volatile Consumer<Duration> sendTimes = time -> {};

    public Outbox(Settings settings, Database database, Host host) {
        this.settings = settings;
        this.database = database;
        var serverThreads = new ServerThreads(host);
        // Not the container's executor: it is small, and shared with the application, and a send can hang.
        threads = Executors.newCachedThreadPool(serverThreads);
        var troubles = new Troubles();
        boolean relays = settings.relay().enabled();
        passwords = new Passwords(settings::user, System::nanoTime);
        retention = new Retention(database, settings.history(), troubles, requestMemory);
        status = new StatusReporter(new Backlog(database), new TroubleRows(database), settings.node(), troubles);
        sampler = new Sampler(new Statistics(database), troubles);
        feed = new Feed(new Log(database), new Tokens(database), threads);
        routing = new Routing(relays ? transports(host, troubles) : Map.of(), host::converter);
        var handlers =
                new Handlers(host.handlers(), settings.handlers(), database, Clock.SYSTEM, threads, host.spans());
        relay = new RelayBuilder(
                        database,
                        settings,
                        routing,
                        handlers,
                        threads,
                        Clock.SYSTEM,
                        new Random(),
                        troubles,
                        new Measurements())
                .build();
        scheduler = new Scheduler(
                List.of(
                        serverThreads::replaceFailed,
                        () -> sampler.tick(threads),
                        () -> retention.tick(threads),
                        () -> status.tick(threads)),
                relay);
        if (relays) {
            RouteCheck.run(settings, host);
        }
        relay.start();
        LOG.log(
                Level.INFO,
                "EE Outbox has started as " + (relays ? "" : "publish-only ") + "node " + settings.node()
                        + ", in the schema " + Text.quote(database.schema()));
    }

    private Map<String, Links> transports(Host host, Troubles troubles) {
        var transports = new HashMap<String, Links>();
        settings.brokers().forEach((name, broker) -> {
            var check = new BrokerCheck(new BrokersInUse(database), name, broker, settings.node(), troubles);
            var destinations = new Destinations(
                    new Selectors(database), new Queues(database), name, broker.prefix(), settings.relay(), troubles);
            Transport transport = host.transport(broker, settings.relay(), threads);
            transports.put(
                    name,
                    new PooledLinks(
                            transport,
                            settings.relay(),
                            threads,
                            check,
                            destinations,
                            new SendSpans(host.spans(), broker.system())));
        });
        return transports;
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

    public Settings settings() {
        return settings;
    }

    public Database database() {
        return database;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public StatusReporter status() {
        return status;
    }

    public Sampler sampler() {
        return sampler;
    }

    public Feed feed() {
        return feed;
    }

    public Passwords passwords() {
        return passwords;
    }

    /** What requests' bodies and answers share. */
    public Memory requestMemory() {
        return requestMemory;
    }

    /** Sets who is told how long each of this node's batches took to send. */
    public void onBatchSent(Consumer<Duration> listener) {
        sendTimes = listener;
    }

    @Override
    public void close() {
        feed.watch().close();
        relay.stop();
        retention.stop();
        status.stop();
        routing.close();
        threads.shutdown();
        LOG.log(Level.INFO, "EE Outbox has stopped");
    }
}
