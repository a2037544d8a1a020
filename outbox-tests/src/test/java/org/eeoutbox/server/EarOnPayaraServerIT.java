package org.eeoutbox.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.eeoutbox.app.Account;
import org.eeoutbox.app.Rows;
import org.eeoutbox.app.Script;
import org.eeoutbox.app.ScriptServlet;
import org.eeoutbox.app.Signals;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.importer.ZipImporter;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The built EAR on Payara Server, with an application's EJB module and its own persistence unit added. */
@Tag("slow")
class EarOnPayaraServerIT extends ServerContract {
    private static final String UNIT = """
            <persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
              <persistence-unit name="app">
                <jta-data-source>jdbc/outbox</jta-data-source>
                <shared-cache-mode>NONE</shared-cache-mode>
              </persistence-unit>
            </persistence>""";
    private static final String MODULES = """
            <module><ejb>app.jar</ejb></module>
            <module><web><web-uri>app.war</web-uri><context-root>/app</context-root></web></module>
            """;

    private static Broker broker;
    private static String directUrl;
    private static Proxy brokerLink;
    private static Tables tables;
    private static PayaraServer server;
    private static Path ear;

    @BeforeAll
    static void deploy() throws Exception {
        broker = new Broker(Scratch.folder("artemis"), 0);
        // Repeats must show.
        broker.server().getConfiguration().setIDCacheSize(0);
        directUrl = broker.start();
        brokerLink = new Proxy(URI.create(directUrl).getPort());
        Database database = Postgres.shared().newDatabase();
        tables = new Tables(database);
        server = new PayaraServer(database, brokerLink.brokerUrl());

        var archive = ShrinkWrap.create(ZipImporter.class, "outbox.ear")
                .importFrom(
                        Scratch.CHECKOUT.resolve("outbox-ear/target/outbox.ear").toFile())
                .as(EnterpriseArchive.class);
        String descriptor = new String(
                archive.delete("META-INF/application.xml")
                        .getAsset()
                        .openStream()
                        .readAllBytes(),
                UTF_8);
        archive.setApplicationXML(
                        new StringAsset(descriptor.replace("<library-directory>", MODULES + "<library-directory>")))
                .addAsModule(ShrinkWrap.create(JavaArchive.class, "app.jar")
                        .addClasses(Script.class, Account.class, Signals.class, Rows.class)
                        .addAsManifestResource(new StringAsset(UNIT), "persistence.xml"))
                .addAsModule(ShrinkWrap.create(WebArchive.class, "app.war")
                        .addClass(ScriptServlet.class)
                        .addAsWebInfResource(new StringAsset(""), "beans.xml"));
        ear = TestApp.save(archive);
        server.asadmin("deploy", "--name", "outbox", ear.toString());
    }

    @AfterAll
    static void stop() throws Exception {
        server.close();
        tables.close();
        brokerLink.close();
        broker.stop();
    }

    @Override
    TestApp app() {
        return new TestApp(server.url() + "/app");
    }

    @Override
    String brokerUrl() {
        return directUrl;
    }

    @Test
    void theWebModuleWorksInsideTheEar() {
        assertThat(Http.get(server.url() + "/outbox/health/live").statusCode()).isEqualTo(200);
        assertThat(Http.get(server.url() + "/outbox/health/ready").statusCode()).isEqualTo(200);
        assertThat(Http.get(server.url() + "/outbox/v1/status").statusCode()).isEqualTo(401);
        assertThat(Http.json(Http.get(server.url() + "/outbox/v1/status", Http.login("admin", "secret"))))
                .containsKey("parked");
        assertThat(Http.post(server.url() + "/outbox/v1/topics/any/pause", "", Http.login("admin", "secret"))
                        .statusCode())
                .isEqualTo(204);
        assertThat(Http.get(server.url() + "/outbox/metrics", Http.login("admin", "secret"))
                        .body())
                .contains("outbox_topic_paused{topic=\"any\"} 1");
        assertThat(Http.get(server.url() + "/outbox/", Http.session(server.url() + "/outbox", "admin", "secret"))
                        .body())
                .contains("Topic any is paused.");
    }

    @Test
    void tenRedeploymentsUnderLoadRepeatNothingAndLeaveNothingBehind() throws Exception {
        var watcher = ShrinkWrap.create(WebArchive.class, "watcher.war").addClass(ThreadsServlet.class);
        server.asadmin("deploy", TestApp.save(watcher).toString());
        var published = new AtomicInteger();
        ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();
        load.scheduleWithFixedDelay(
                () -> tables.publishRange(topic, published.get() + 1, published.addAndGet(20), 10),
                0,
                40,
                TimeUnit.MILLISECONDS);
        try {
            for (int i = 0; i < 10; i++) {
                server.asadmin("deploy", "--force", "--name", "outbox", ear.toString());
                queue.await(published.get());
            }
        } finally {
            load.shutdown();
            load.awaitTermination(1, TimeUnit.MINUTES);
        }
        queue.expectRange(published.get());
        assertThat(ourThreads()).isNotEmpty();

        server.asadmin("undeploy", "outbox");
        try {
            eventually(() -> assertThat(ourThreads()).isEmpty());
            assertThat(brokerLink.openConnections()).isZero();
            assertThat(tables.number("SELECT COUNT(token) FROM outbox_lane")).isZero();
            assertThat(
                            tables.rows(
                                    "SELECT query FROM pg_stat_activity WHERE datname = current_database() AND state LIKE 'idle in%'"))
                    .isEmpty();
            tables.publish(topic, "k", 0);
            // A timer that had survived would move it.
            steadily(
                    Duration.ofSeconds(3),
                    () -> assertThat(tables.number("SELECT COUNT(*) FROM outbox_pending WHERE topic = ?", topic))
                            .isOne());
        } finally {
            server.asadmin("deploy", "--name", "outbox", ear.toString());
        }
    }

    private static List<String> ourThreads() {
        return Http.get(server.url() + "/watcher/")
                .body()
                .lines()
                .filter(name -> name.matches("(?i)outbox.*|.*(activemq|EventLoop|globalEventExecutor).*"))
                .toList();
    }
}
