package org.eeoutbox.relay;

import jakarta.jms.ConnectionFactory;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Real relays in this JVM, each behind proxies to a real PostgreSQL and a real Artemis. */
public abstract class RelayRig {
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
                // A management request has no key either, and its refusal can look like silence.
                if (!message.containsProperty("_AMQ_ResourceName")
                        && refusedKeys.contains(String.valueOf(message.getStringProperty("cloudEvents_subject")))) {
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
        closeLater(LocalNode.tick(node.outbox()));
        return node;
    }

    TestNode nodeWithoutTicks(String... settings) {
        Proxy brokerLink = closeLater(new Proxy(brokerPort));
        Proxy databaseLink = closeLater(new Proxy(Postgres.shared().port()));
        Tables pool = closeLater(new Tables(Postgres.shared().through(databaseLink, database)));
        Outbox outbox = LocalNode.of(
                pool,
                Map.copyOf(converters),
                () -> serversFactory.apply(closeLater(new ActiveMQConnectionFactory(brokerLink.brokerUrl()))),
                Stream.concat(Stream.of("broker.url=" + brokerLink.brokerUrl()), Stream.of(settings))
                        .toList());
        return new TestNode(closeLater(outbox), brokerLink, databaseLink);
    }

    <T extends AutoCloseable> T closeLater(T resource) {
        started.push(resource);
        return resource;
    }
}
