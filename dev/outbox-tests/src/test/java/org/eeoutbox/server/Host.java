package org.eeoutbox.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.DomainServer;
import org.eeoutbox.launcher.GlassFish;
import org.eeoutbox.launcher.Liberty;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.launcher.PayaraServer;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.launcher.StartFailure;
import org.eeoutbox.launcher.WildFly;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Shared;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.Archive;

/** A running server with PostgreSQL and Artemis. The shared ones have a pool {@code jdbc/second}. */
final class Host {
    private static final Path BUILD = Scratch.CHECKOUT.resolve("dev/outbox-launcher/target");
    static final String JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g";

    private static final String REGISTRY = """
            <basicRegistry>
              <user name="a-support" password="theirs"/><user name="a-oncall" password="theirs"/><user name="a-sales" password="theirs"/>
              <group name="outbox-viewer"><member name="a-support"/></group>
              <group name="outbox-operator"><member name="a-oncall"/></group>
              <group name="outbox-reader"><member name="a-oncall"/></group>
            </basicRegistry>""";

    private static final Shared<Host> PAYARA = new Shared<>(Host::startPayara, Host::stop);
    private static final Shared<Host> WILDFLY = new Shared<>(Host::startWildFly, Host::stop);
    private static final Shared<Host> GLASSFISH = new Shared<>(Host::startGlassFish, Host::stop);
    private static final Shared<Host> LIBERTY = new Shared<>(Host::startLiberty, Host::stop);

    final Server server;
    final Tables tables;
    final Proxy brokerLink;
    final String brokerUrl;
    private final Map<String, String> names = new HashMap<>();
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

    static Host payara() {
        return PAYARA.get();
    }

    private static Host startPayara() throws Exception {
        PayaraServer server = newPayara();
        var host = new Host(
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
        addSecondPool(server, "payara");
        return host;
    }

    static Host wildFly() {
        return WILDFLY.get();
    }

    private static Host startWildFly() throws Exception {
        return new Host(newWildFly("standalone.xml", """
                    data-source add --name=second --jndi-name=java:/jdbc/second --driver-name=postgresql.jar \
                    --connection-url=${env.OUTBOX_DB_URL} --user-name=${env.OUTBOX_DB_USER}
                    data-source add --name=plain --jndi-name=java:/jdbc/plain --driver-name=postgresql.jar --jta=false \
                    --connection-url=${env.OUTBOX_DB_URL} --user-name=${env.OUTBOX_DB_USER}"""), Postgres.shared().newDatabase(), Map.of(), Map.of());
    }

    static Host glassFish() {
        return GLASSFISH.get();
    }

    private static Host startGlassFish() throws Exception {
        GlassFish server = newGlassFish();
        var host = new Host(server, Postgres.shared().newDatabase(), Map.of(), Map.of());
        addSecondPool(server, "glassfish");
        return host;
    }

    private static void addSecondPool(DomainServer server, String folder) throws Exception {
        Path second = Files.writeString(
                Scratch.folder("second").resolve("resources.xml"),
                Files.readString(Scratch.CHECKOUT.resolve("server-config/" + folder + "/postgresql-resources.xml"))
                        .replace("outbox\"", "second\""));
        server.asadmin("add-resources", second.toString());
    }

    static Host liberty() {
        return LIBERTY.get();
    }

    private static Host startLiberty() throws Exception {
        return new Host(
                newLiberty(REGISTRY + libertyPool("second", "") + libertyPool("plain", "transactional='false'")),
                Postgres.shared().newDatabase(),
                Map.of(),
                Map.of());
    }

    /** The data source of {@code server-config}, under another name. */
    static String libertyPool(String name, String attributes) throws IOException {
        return Files.readString(Scratch.CHECKOUT.resolve("server-config/liberty/outbox.xml"))
                .replaceFirst("(?s).*(<dataSource .*</dataSource>).*", "$1")
                .replace("outbox\"", name + '"')
                .replace("<dataSource ", "<dataSource " + attributes + " ");
    }

    static GlassFish newGlassFish() {
        return new GlassFish(BUILD, Scratch.folder("glassfish"), Scratch.port());
    }

    static Liberty newLiberty(String settings) {
        return new Liberty(BUILD, Scratch.folder("liberty"), Scratch.port(), settings);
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
        if (server instanceof DomainServer asadmin) {
            deployOn(asadmin, archive, file);
            return;
        }
        if (server instanceof Liberty liberty) {
            deployOn(liberty, archive, file);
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

    private String nameOf(String file) {
        return names.getOrDefault(file, file.replaceFirst("\\..*", ""));
    }

    private void deployOn(DomainServer domain, Path archive, String file) throws Exception {
        var command = new ArrayList<>(List.of("deploy", "--force", "--name", nameOf(file), archive.toString()));
        if (names.containsKey(file)) {
            command.add(1, "--contextroot=/" + file.replace(".war", ""));
        }
        try {
            domain.asadmin(command.toArray(String[]::new));
        } catch (StartFailure e) {
            // Until its restart, GlassFish injects nothing into the servlets of a WAR whose name has once failed.
            if (domain instanceof GlassFish && file.endsWith(".war")) {
                names.put(file, Scratch.name("again"));
            }
            throw e;
        }
    }

    private void deployOn(Liberty liberty, Path archive, String file) throws Exception {
        Path target = liberty.deployments().resolve(file);
        if (Files.exists(target)) {
            undeploy(file);
        }
        int logged = logged().length();
        Files.move(Files.copy(archive, Scratch.folder("upload").resolve(file)), target);
        Pattern outcome = Pattern.compile("CWWKZ00(0[13]I|0[24]E|12I)");
        eventually(() -> assertThat(outcome.matcher(logged()).find(logged)).isTrue());
        if (!Pattern.compile("CWWKZ000[13]I").matcher(logged()).find(logged)) {
            Files.delete(target);
            // Its scanner must see the file gone before another of that name comes.
            Thread.sleep(1000);
            throw new IllegalStateException("The deployment failed; see " + server.log());
        }
    }

    private String logged() throws IOException {
        return new String(Files.readAllBytes(server.log()), UTF_8);
    }

    void undeploy(String... files) throws Exception {
        for (String file : files) {
            if (server instanceof DomainServer asadmin) {
                asadmin.asadmin("undeploy", nameOf(file));
            } else if (server instanceof Liberty liberty) {
                int logged = logged().length();
                Files.delete(liberty.deployments().resolve(file));
                eventually(
                        () -> assertThat(logged().indexOf("CWWKZ0009I", logged)).isPositive());
            } else {
                Path target = ((WildFly) server).deployments().resolve(file);
                Files.delete(target);
                eventually(() -> assertThat(Path.of(target + ".undeployed")).exists());
                Files.delete(Path.of(target + ".undeployed"));
            }
        }
    }

    /** What an application brings, where the server has not that API. */
    File[] openTelemetry() {
        return server instanceof PayaraServer ? new File[0] : Archives.jars("opentelemetry-(api|context|common)-");
    }

    TestApp app(String root) {
        return new TestApp(server.url() + root);
    }

    void assertLogged(String text) throws IOException {
        assertThat(logged().contains(text)).as("%s in %s", text, server.log()).isTrue();
    }

    /** The console, the API and the metrics answer, each behind the login. */
    void assertTheWebModuleWorks() {
        String url = server.url() + "/outbox";
        String topic = Scratch.name("paused");
        assertThat(Http.get(url + "/health/live").statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/health/ready").statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/v1/status").body()).contains("\"status\":401");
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
        assertThat(Http.get(url + "/parked?topic=t").headers().allValues("Location"))
                .containsExactly("/outbox/login?next=%2Fparked%3Ftopic%3Dt");
        String[] session = Http.session(url, "admin", "secret");
        assertThat(Http.get(url + "/nothing", session).body()).contains("This page cannot be shown");
        assertThat(Http.sessionCookie(url, "admin", "secret"))
                .containsIgnoringCase("Path=/outbox")
                .contains("HttpOnly", "Secure", "SameSite=Lax");
        assertThat(Http.get(url + "/", session).body()).contains(topic, "Resume");
        String id = UUID.randomUUID().toString();
        tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, payload) VALUES (?, ?, 'T', '1')", id, topic);
        assertThat(List.of(
                        "parked",
                        "scheduled",
                        "search?q=" + id + "&topic=" + topic,
                        "event?id=" + id,
                        "consumers",
                        "history",
                        "audit",
                        "manual"))
                .allSatisfy(
                        page -> assertThat(Http.get(url + "/" + page, session).statusCode())
                                .as(page)
                                .isIn(200, 302, 303));
        assertASessionEnds(url, session);
    }

    private static void assertASessionEnds(String url, String[] session) {
        assertThat(Http.get(url + "/login", session).statusCode()).isIn(200, 302, 303);
        String cookie = Http.form(url + "/session/start", "username=admin&password=secret", session)
                .headers()
                .firstValue("Set-Cookie")
                .orElseThrow();
        String[] next = {"Cookie", cookie.split(";")[0]};
        assertThat(Http.get(url + "/", next).statusCode()).isEqualTo(200);
        assertThat(Http.get(url + "/", session).statusCode())
                .as("after another login")
                .isEqualTo(303);
        assertThat(Http.form(url + "/session/end", "", next).headers().allValues("Location"))
                .containsExactly("/outbox/login");
        assertThat(Http.get(url + "/", next).statusCode())
                .as("after the logout")
                .isEqualTo(303);
    }

    void stop() throws Exception {
        server.stop();
        tables.close();
        brokerLink.close();
        broker.stop();
    }
}
