package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.launcher.PayaraServer;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.launcher.WildFly;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.Archive;

/** A running server with PostgreSQL and Artemis. The two shared ones have a pool {@code jdbc/second}, and stop with the JVM. */
final class Host {
    private static final Path BUILD = Scratch.CHECKOUT.resolve("dev/outbox-launcher/target");
    static final String JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g";

    private static Host payara;
    private static Host wildFly;

    final Server server;
    final Tables tables;
    final Proxy brokerLink;
    final String brokerUrl;
    private final Broker broker = new Broker(Scratch.folder("artemis"), 0);

    Host(Server server, Database database, Map<String, Path> archives, Map<String, String> variables) throws Exception {
        this.server = server;
        // Repeats must show.
        broker.server().getConfiguration().setIDCacheSize(0);
        brokerUrl = broker.start();
        brokerLink = new Proxy(URI.create(brokerUrl).getPort());
        tables = new Tables(database);
        var environment = new HashMap<>(Map.of(
                "JAVA_OPTS", JVM, "OUTBOX_BROKER_URL", brokerLink.brokerUrl(), "OUTBOX_ADMIN_PASSWORD", "secret"));
        environment.putAll(variables);
        server.start(database, archives, environment);
        server.awaitReady(List.of());
    }

    static synchronized Host payara() throws Exception {
        if (payara == null) {
            PayaraServer server = newPayara();
            payara = new Host(
                    server,
                    Postgres.shared().newDatabase(),
                    Map.of(),
                    Map.of(
                            "OUTBOX_GROUP_VIEWER",
                            "support",
                            "OUTBOX_GROUP_OPERATOR",
                            "oncall",
                            "OUTBOX_GROUP_READER",
                            "oncall"));
            Path second = Files.writeString(
                    Scratch.folder("second").resolve("resources.xml"),
                    Files.readString(Scratch.CHECKOUT.resolve("server-config/payara/postgresql-resources.xml"))
                            .replace("outbox\"", "second\""));
            server.asadmin("add-resources", second.toString());
        }
        return payara;
    }

    static synchronized Host wildFly() throws Exception {
        if (wildFly == null) {
            wildFly = new Host(
                    newWildFly("standalone.xml", """
                    data-source add --name=second --jndi-name=java:/jdbc/second --driver-name=postgresql.jar \
                    --connection-url=${env.OUTBOX_DB_URL} --user-name=${env.OUTBOX_DB_USER}
                    data-source add --name=plain --jndi-name=java:/jdbc/plain --driver-name=postgresql.jar --jta=false \
                    --connection-url=${env.OUTBOX_DB_URL} --user-name=${env.OUTBOX_DB_USER}"""), Postgres.shared().newDatabase(), Map.of(), Map.of());
        }
        return wildFly;
    }

    static PayaraServer newPayara() {
        return new PayaraServer(BUILD, Scratch.folder("payara"), Scratch.port());
    }

    static WildFly newWildFly(String profile, String commands) {
        return new WildFly(
                BUILD,
                Scratch.folder("wildfly"),
                Scratch.port(),
                profile,
                commands
                        + "\n/subsystem=deployment-scanner/scanner=default:write-attribute(name=scan-interval, value=200)");
    }

    static PayaraMicro newMicro(String jar) {
        return new PayaraMicro(BUILD, Scratch.folder("micro"), Scratch.port(), Scratch.CHECKOUT.resolve(jar));
    }

    void deploy(Archive<?> archive) throws Exception {
        deploy(TestApp.save(archive));
    }

    /** Deploys an archive, or deploys it again. Throws if that fails. */
    void deploy(Path archive) throws Exception {
        String file = archive.getFileName().toString();
        if (server instanceof PayaraServer asadmin) {
            asadmin.asadmin("deploy", "--force", "--name", file.replaceFirst("\\..*", ""), archive.toString());
            return;
        }
        Path target = ((WildFly) server).deployments().resolve(file);
        Files.deleteIfExists(Path.of(target + ".failed"));
        Files.move(
                Files.copy(archive, Scratch.folder("upload").resolve(file)),
                target,
                StandardCopyOption.REPLACE_EXISTING);
        eventually(() -> assertThat(Stream.of(".deployed", ".failed"))
                .anyMatch(marker -> Files.exists(Path.of(target + marker))));
        if (Files.exists(Path.of(target + ".failed"))) {
            Files.delete(target);
            throw new IllegalStateException("The deployment failed; see " + server.log());
        }
    }

    void undeploy(String... files) throws Exception {
        for (String file : files) {
            if (server instanceof PayaraServer asadmin) {
                asadmin.asadmin("undeploy", file.replaceFirst("\\..*", ""));
            } else {
                Path target = ((WildFly) server).deployments().resolve(file);
                Files.delete(target);
                eventually(() -> assertThat(Path.of(target + ".undeployed")).exists());
                Files.delete(Path.of(target + ".undeployed"));
            }
        }
    }

    TestApp app(String root) {
        return new TestApp(server.url() + root);
    }

    void assertLogged(String text) throws IOException {
        assertThat(Files.readString(server.log()).contains(text))
                .as("%s in %s", text, server.log())
                .isTrue();
    }

    /** The console, the API and the metrics answer, each behind the login. */
    void assertTheWebModuleWorks() {
        String url = server.url() + "/outbox";
        String topic = Scratch.name("paused");
        assertThat(Http.get(url + "/health/live").statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/health/ready").statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/v1/status").statusCode()).isEqualTo(401);
        assertThat(Http.get(url + "/metrics", Http.login("admin", "wrong")).statusCode())
                .isEqualTo(401);
        assertThat(Http.post(url + "/v1/topics/" + topic + "/pause", "", Http.login("admin", "secret"))
                        .statusCode())
                .isEqualTo(204);
        assertThat(Http.json(Http.get(url + "/v1/audit", Http.login("admin", "secret")))
                        .toString())
                .contains("\"operator\":\"admin\"", "\"reason\":null");
        assertThat(Http.get(url + "/metrics", Http.login("admin", "secret")).body())
                .contains("outbox_topic_paused{topic=\"" + topic + "\"} 1");
        assertThat(Http.get(url + "/", Http.session(url, "admin", "secret")).body())
                .contains(topic, "Resume");
    }

    void stop() throws Exception {
        server.stop();
        tables.close();
        brokerLink.close();
        broker.stop();
    }
}
