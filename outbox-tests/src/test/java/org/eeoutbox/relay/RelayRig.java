package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ServerSession;
import org.apache.activemq.artemis.core.server.plugin.ActiveMQServerMessagePlugin;
import org.apache.activemq.artemis.core.transaction.Transaction;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.eeoutbox.Converter;
import org.eeoutbox.config.Settings;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.runtime.Container;
import org.eeoutbox.runtime.Outbox;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.store.Actor;
import org.eeoutbox.store.Store;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Real relays in this JVM, each behind proxies to a real PostgreSQL and a real Artemis. */
abstract class RelayRig {
    static final Actor ANN = new Actor("ann", Tenants.ALL, "mended");

    final Map<String, Converter> converters = new ConcurrentHashMap<>();

    /** The broker refuses a message whose key is in here. */
    final Set<String> refusedKeys = ConcurrentHashMap.newKeySet();

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private final Path brokerFolder = Scratch.folder("artemis");
    private final int brokerPort = Scratch.port();
    private Broker broker;
    private Database database;
    /** What a node finds under any JNDI name, given a real factory. */
    UnaryOperator<ConnectionFactory> serversFactory = real -> real;

    Tables tables;
    Store store;

    record TestNode(Outbox outbox, Proxy brokerLink, Proxy databaseLink) {}

    @BeforeEach
    void startServers() throws Exception {
        database = Postgres.shared().newDatabase();
        tables = closeLater(new Tables(database));
        store = Store.open(tables.pool(), true);
        startBroker(server -> {});
    }

    @AfterEach
    void stopAll() throws Exception {
        while (!started.isEmpty()) {
            started.pop().close();
        }
        broker.stop();
    }

    void startBroker(Consumer<ActiveMQServer> setUp) throws Exception {
        if (broker != null) {
            broker.stop();
        }
        broker = new Broker(brokerFolder, brokerPort);
        artemis().getConfiguration().setJournalFileSize(2 << 20);
        artemis().registerBrokerPlugin(new ActiveMQServerMessagePlugin() {
            @Override
            public void beforeSend(
                    ServerSession session,
                    Transaction tx,
                    org.apache.activemq.artemis.api.core.Message message,
                    boolean direct,
                    boolean noAutoCreate)
                    throws ActiveMQException {
                if (refusedKeys.contains(String.valueOf(message.getStringProperty("cloudEvents_subject")))) {
                    throw new ActiveMQException("refused by policy");
                }
            }
        });
        setUp.accept(artemis());
        broker.start();
    }

    void withoutDuplicateDetection() throws Exception {
        startBroker(server -> server.getConfiguration().setIDCacheSize(0));
    }

    ActiveMQServer artemis() {
        return broker.server();
    }

    String brokerUrl() {
        return "tcp://127.0.0.1:" + brokerPort;
    }

    Receiver receive(String queue) {
        return closeLater(new Receiver(brokerUrl(), queue));
    }

    /** Starts a node that ticks often and has short timeouts. Settings are given as {@code relay.lease=4s}. */
    TestNode node(String... settings) {
        TestNode node = nodeWithoutTicks(settings);
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        timer.scheduleWithFixedDelay(node.outbox()::tick, 0, 50, TimeUnit.MILLISECONDS);
        started.push(timer::shutdown);
        return node;
    }

    TestNode nodeWithoutTicks(String... settings) {
        Proxy brokerLink = closeLater(new Proxy(brokerPort));
        Proxy databaseLink = closeLater(new Proxy(Postgres.shared().port()));
        Tables pool = closeLater(new Tables(Postgres.shared().through(databaseLink, database)));
        var properties = new HashMap<String, String>();
        Stream.concat(
                        Stream.of(
                                "broker.url=" + brokerLink.brokerUrl(),
                                "node=" + Scratch.name("node"),
                                "retry.attempts=3",
                                "retry.first-delay=20ms",
                                "stall.max-delay=1s"),
                        Stream.of(settings))
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> properties.put("outbox." + pair[0], pair[1]));
        Map<String, Converter> own = Map.copyOf(converters);
        var outbox = new Outbox(Settings.read(properties, "test"), Store.attach(pool.pool()), new Container() {
            @Override
            public Thread newThread(Runnable task) {
                return new Thread(task);
            }

            @Override
            public Optional<Converter> converter(String name) {
                return Optional.ofNullable(own.get(name));
            }

            @Override
            public ConnectionFactory connectionFactory(String jndiName) {
                return serversFactory.apply(closeLater(new ActiveMQConnectionFactory(brokerLink.brokerUrl())));
            }
        });
        return new TestNode(closeLater(outbox), brokerLink, databaseLink);
    }

    Counts counts() {
        return store.backlog().status(Tenants.ALL).total();
    }

    void awaitCounts(long waiting, long held, long parked) {
        eventually(() -> assertThat(counts())
                .extracting(Counts::waiting, Counts::retrying, Counts::held, Counts::parked)
                .containsExactly(waiting, 0L, held, parked));
    }

    void awaitStall(String topic, int attempts, String reason) {
        eventually(() -> assertThat(tables.rows(
                        "SELECT stall_reason FROM outbox_lane WHERE topic = ? AND stalls >= ?", topic, attempts))
                .singleElement()
                .asString()
                .containsPattern(reason));
    }

    /** Everything has been sent, and no event was ever blamed. */
    void assertDrainedWithoutBlame() {
        awaitCounts(0, 0, 0);
        assertThat(tables.rows("SELECT error FROM outbox_attempt")).isEmpty();
        assertThat(tables.rows("SELECT stall_reason FROM outbox_lane WHERE stalls > 0"))
                .isEmpty();
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        started.push(resource);
        return resource;
    }
}
