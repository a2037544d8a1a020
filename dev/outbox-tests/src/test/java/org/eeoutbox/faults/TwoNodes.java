package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.BrokerProcess;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;

/**
 * Two Payara Micro processes with default settings, a database server, and Artemis in its own process. Each node reaches both
 * through proxies, which, with row locks, stop it at a chosen point without any hook in the product.
 */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoNodes {

    final BrokerProcess broker = new BrokerProcess();
    final DatabaseServer server;

    final Database database;
    final Tables tables;
    final Side a;
    final Side b;
    String topic;
    Receiver queue;

    TwoNodes(DatabaseServer server) {
        this.server = server;

        database = server.newDatabase();
        tables = new Tables(database);
        a = new Side();
        b = new Side();
    }

    final class Side {
        final Proxy brokerLink = new Proxy(broker.port);
        final Proxy consumerLink = new Proxy(broker.port);
        final Proxy databaseLink = new Proxy(server.port());
        final List<Proxy> links = List.of(brokerLink, consumerLink, databaseLink);
        final NodeProcess node = new NodeProcess(server.through(databaseLink, database), brokerLink.brokerUrl());

        Side() {
            node.environment.putAll(Map.of(
                    "OUTBOX_TRANSPORT_IN_URL",
                    consumerLink.brokerUrl(),
                    "OUTBOX_RECEIVE_LEDGER_FROM",
                    "queue:postings",
                    "OUTBOX_RECEIVE_LEDGER_TRANSPORT",
                    "in",
                    "OUTBOX_ROUTE_LEDGER_DESTINATION",
                    "none"));
        }

        /** What the proxies were holding back dies with the node. */
        void kill() throws InterruptedException {
            node.kill();
            links.forEach(Proxy::drop);
        }
    }

    @BeforeAll
    void startBroker() throws Exception {
        broker.start();
        tables.update(TestApp.ACCOUNTS);
        tables.update(LocalHandlers.EFFECTS);
    }

    @BeforeEach
    void mend() throws Exception {
        for (Side side : List.of(a, b)) {
            side.links.forEach(Proxy::restore);
            if (side.node.isReady()) {
                side.node.signal("CONT");
            }
            side.node.start();
            // The pool hands out a connection unchecked for a second after checking it.
            eventually(() -> assertThat(side.databaseLink.sinceDrop()).isGreaterThan(Duration.ofMillis(1500)));
        }
        topic = Scratch.name("topic");
        queue = new Receiver(broker.url(), topic);
    }

    @AfterEach
    void disconnect() throws Exception {
        queue.close();
    }

    @AfterAll
    void stopAll() throws Exception {
        for (Side side : List.of(a, b)) {
            side.kill();
            for (Proxy link : side.links) {
                link.close();
            }
        }
        broker.close();
        tables.close();
    }
}
