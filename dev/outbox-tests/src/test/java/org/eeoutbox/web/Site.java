package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.core.config.DivertConfiguration;
import org.apache.activemq.artemis.core.settings.impl.AddressFullMessagePolicy;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.GlassFish;
import org.eeoutbox.launcher.Liberty;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Shared;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;

/** The built console beside the shop on Payara Micro, with PostgreSQL and Artemis. */
final class Site {
    static final String PASSWORD = "hush-hush";

    private static final Shared<Site> SHARED = new Shared<>(
            () -> new Site(System.getProperty("site.options", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m")),
            Site::stop);

    final Tables tables;
    final Releases releases;
    final Proxy brokerLink;
    final Proxy databaseLink;
    final TestApp shop;
    final String url;
    private final Broker broker = new Broker(Scratch.folder("artemis"), 0);
    private final String brokerUrl;
    private final Server server;
    private final Callable<Boolean> start;

    private Site(String javaOptions) throws Exception {
        brokerUrl = broker.start();
        broker.server()
                .getAddressSettingsRepository()
                .addMatch(
                        "paymnets",
                        new AddressSettings().setAutoCreateQueues(false).setAutoCreateAddresses(false));
        brokerLink = new Proxy(URI.create(brokerUrl).getPort());
        databaseLink = new Proxy(Postgres.shared().port());
        Database database = Postgres.shared().newDatabase();
        tables = new Tables(database);
        releases = new Releases(tables);

        var environment = new HashMap<>(Map.of(
                "JAVA_OPTS",
                javaOptions,
                "OUTBOX_BROKER_URL",
                brokerLink.brokerUrl(),
                "OUTBOX_RETRY_ATTEMPTS",
                "1",
                "OUTBOX_STALL_MAX_DELAY",
                "2s",
                "OUTBOX_ADMIN_PASSWORD",
                PASSWORD,
                "OUTBOX_USER_ACME_PASSWORD",
                PASSWORD,
                "OUTBOX_USER_ACME_ROLES",
                "reader,operator,editor,eraser",
                "OUTBOX_USER_ACME_TENANTS",
                "acme",
                "OUTBOX_USER_GUESSED_PASSWORD",
                PASSWORD));
        for (String role : List.of("VIEWER", "READER", "OPERATOR", "EDITOR", "ERASER")) {
            environment.put("OUTBOX_USER_" + role + "_PASSWORD", PASSWORD);
            environment.put("OUTBOX_USER_" + role + "_ROLES", role);
        }
        server = newServer();
        var archives = Map.of(
                "outbox",
                Scratch.CHECKOUT
                        .resolve("outbox-ear/target")
                        .resolve(server instanceof PayaraMicro ? "outbox-micro.war" : "outbox.ear"),
                "shop",
                TestApp.save(TestApp.war()));
        start = () -> {
            server.start(Postgres.shared().through(databaseLink, database), archives, environment);
            server.awaitReady(List.of("/outbox/health/ready"));
            return true;
        };
        start.call();
        url = server.url() + "/outbox";
        shop = new TestApp(server.url() + "/shop");
    }

    private static Server newServer() {
        Path build = Scratch.CHECKOUT.resolve("dev/outbox-launcher/target");
        return switch (System.getProperty("site.server", "micro")) {
            case "liberty" -> new Liberty(build, Scratch.folder("site"), Scratch.port(), "");
            case "glassfish" -> new GlassFish(build, Scratch.folder("site"), Scratch.port());
            default -> new PayaraMicro(build, Scratch.folder("site"), Scratch.port());
        };
    }

    /** Returns the site with an empty outbox. */
    static Site emptied() throws Exception {
        Site site = SHARED.get();
        site.empty();
        return site;
    }

    private void stop() throws Exception {
        server.stop();
        tables.close();
        databaseLink.close();
        brokerLink.close();
        broker.stop();
    }

    private void empty() throws Exception {
        tables.update("DELETE FROM outbox_pending");
        tables.update(
                "WITH gone AS (DELETE FROM outbox_node WHERE name = 'other' RETURNING id) DELETE FROM outbox_offer WHERE node_id IN (SELECT id FROM gone)");
        tables.update("UPDATE outbox_lane SET is_paused = TRUE");
        eventually(() -> assertThat(tables.number("SELECT COUNT(token) FROM outbox_lane"))
                .isZero());
        for (String table : List.of(
                "held",
                "log",
                "passed",
                "resolved",
                "correction",
                "receiver",
                "attempt",
                "audit",
                "sample",
                "token",
                "resend",
                "purged",
                "queue")) {
            tables.update("DELETE FROM outbox_" + table);
        }
        // What the running nodes declare stays.
        tables.update("""
                DELETE FROM outbox_lane WHERE (kind, topic, target) NOT IN (SELECT kind, topic, target FROM outbox_offer);
                DELETE FROM outbox_type WHERE event_type NOT IN (SELECT event_type FROM outbox_offer WHERE kind = 'CONSUMER');
                UPDATE outbox_lane SET cursor_position = (SELECT last_position FROM outbox_head) WHERE kind = 'CONSUMER'""");
        tables.update(
                "UPDATE outbox_lane SET is_paused = FALSE, sent = 0, stalls = 0, stall_reason = NULL, retry_at = NULL");
        tables.update("DELETE FROM shop_customer WHERE name <> 'acme'");
        tables.update("UPDATE shop_customer SET tax_number = NULL");
        for (String name : List.of("t", "u", "copy", "invoices")) {
            var queue = broker.server().locateQueue(name);
            if (queue != null) {
                queue.deleteAllReferences();
            }
        }
        brokerLink.restore();
    }

    /** Stops the node, does something, and starts it again. */
    void restart(Runnable meanwhile) throws Exception {
        server.stop();
        try {
            meanwhile.run();
        } finally {
            start.call();
        }
    }

    /** Publishes an event that is due in an hour, and returns its id. */
    String schedule(String tenant, String key, String payload) {
        return tables.rows(
                        "INSERT INTO outbox_pending (topic, event_type, tenant, event_key, payload, due_at) VALUES ('t', 'Reminder', ?, ?, ?, now() + interval '1 hour') RETURNING event_id",
                        tenant,
                        key,
                        payload)
                .get(0);
    }

    /** Publishes with SQL, and returns the id. */
    String publish(String topic, String tenant, String key, String payload) {
        return tables.rows(
                        "INSERT INTO outbox_pending (topic, event_type, tenant, event_key, payload) VALUES (?, 'T', ?, ?, ?) RETURNING event_id",
                        topic,
                        tenant,
                        key,
                        payload)
                .get(0);
    }

    /** Parks one invoice for each of this many customers, who lack a tax number, and holds a second behind some. */
    void parkInvoices(int customers, int held) {
        tables.publishRange("invoices", 1, customers + held, customers);
        awaitHeld("PARKED", customers);
        awaitHeld("HELD", held);
    }

    void giveTaxNumbers(int customers) {
        tables.update("INSERT INTO shop_customer SELECT n, 'X', 0 FROM generate_series(0, ?) n", customers);
    }

    void awaitHeld(String state, long count) {
        eventually(() -> assertThat(tables.number("SELECT COUNT(*) FROM outbox_held WHERE state = ?", state))
                .as(state)
                .isEqualTo(count));
    }

    /** Has the broker let go of a queue's messages as soon as it has stored them. */
    void expireAtOnce(String queue) {
        broker.server().getAddressSettingsRepository().addMatch(queue, new AddressSettings().setExpiryDelay(1L));
    }

    /** Has the broker accept a queue's messages and keep none. */
    void drop(String queue) {
        tables.update(
                "INSERT INTO outbox_lane (kind, topic, target, transport, owner, may_drop) VALUES ('DESTINATION', ?, ?, 'default', 'test', TRUE)",
                queue,
                "queue:" + queue);
        broker.server()
                .getAddressSettingsRepository()
                .addMatch(
                        queue,
                        new AddressSettings()
                                .setMaxSizeBytes(1)
                                .setAddressFullMessagePolicy(AddressFullMessagePolicy.DROP));
    }

    /** Gives a second consumer a queue of its own. */
    void copyQueue(String from, String to) throws Exception {
        broker.server().createQueue(QueueConfiguration.of(to).setRoutingType(RoutingType.ANYCAST));
        broker.server()
                .deployDivert(new DivertConfiguration()
                        .setName(to + "-copy")
                        .setAddress(from)
                        .setForwardingAddress(to));
    }

    Receiver receive(String queue) {
        return new Receiver(brokerUrl, queue);
    }

    String log() throws IOException {
        return Files.readString(server.log());
    }
}
