package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import jakarta.json.JsonObject;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.StartScript;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StartScriptIT {
    private final StartScript script = new StartScript();
    private final int port = script.port;
    private final String url = script.url;

    @AfterEach
    void stop() throws InterruptedException {
        script.close();
    }

    private String refusal(Map<String, String> variables, String... arguments) throws Exception {
        List<String> lines = script.start(variables, arguments)
                .lines()
                .filter(line -> !line.startsWith("Starting"))
                .toList();
        assertThat(script.process().isAlive()).isFalse();
        assertThat(script.process().exitValue()).isNotZero();
        assertThat(lines).hasSize(1);
        return lines.get(0);
    }

    private HttpResponse<String> pay(String order) {
        return Http.post(url + "/shop/api/payments", order, "Content-Type", "application/json");
    }

    private JsonObject shop() {
        return Http.json(Http.get(url + "/shop/api/payments"));
    }

    private static String after(String label, String printed) {
        return printed.lines()
                .filter(line -> line.contains(label))
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aPaymentArrivesARolledBackOneNeverDoesAndBothSurviveARestart() throws Exception {
        String printed = script.start(Map.of());
        assertThat(Http.get(after("Shop", printed)).body()).contains("Example shop");
        assertThat(pay("{\"decline\": true}").statusCode()).isEqualTo(402);
        String id = Http.json(pay("{\"product\": \"tea\", \"quantity\": 2}")).getString("paymentId");
        eventually(() -> assertThat(shop().getJsonObject("arrived")).containsOnlyKeys(id));

        List<ProcessHandle> children = script.process().descendants().toList();
        stop();
        assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        script.start(Map.of());
        assertThat(shop().getJsonObject("stock").getInt("tea")).isEqualTo(998);
        assertThat(shop().getJsonArray("captured")).hasSize(1);
        assertThat(Http.json(Http.get(url + "/outbox/v1/status", Http.login("admin", after("Log in", printed))))
                        .getInt("waiting"))
                .isZero();
        assertThat(Http.get(url + "/outbox/v1/status", Http.login("admin", "admin"))
                        .statusCode())
                .isEqualTo(401);
    }

    @Test
    void theRelayDeliversWhatSqlProducersWriteAndIsReadyOnlyWithItsDatabase() throws Exception {
        Database database = Postgres.shared().newDatabase();
        String password = "p a:s=s\"'${x}$\\z";
        var broker = new Broker(Scratch.folder("artemis"), 0);
        try (var link = new Proxy(Postgres.shared().port());
                var tables = new Tables(database)) {
            String printed = script.start(
                    Map.of(
                            "OUTBOX_DB_URL",
                            Postgres.shared().through(link, database).url() + "?ApplicationName=a&sslmode=disable",
                            "OUTBOX_DB_USER",
                            "postgres",
                            "OUTBOX_BROKER_URL",
                            broker.start(),
                            "OUTBOX_ADMIN_PASSWORD",
                            password),
                    "relay");
            assertThat(Http.get(url + "/shop/").statusCode()).isEqualTo(404);
            tables.publishRange("payments", 1, 100_000, 1000);
            try (var queue = new Receiver(after("Broker", printed), "payments")) {
                queue.expectRange(100_000);
            }
            assertThat(Http.get(url + "/outbox/v1/status", Http.login("admin", password))
                            .statusCode())
                    .isEqualTo(200);

            link.cut();
            assertThat(Http.get(url + "/outbox/health/ready").statusCode()).isEqualTo(503);
            assertThat(Http.get(url + "/outbox/health/live").statusCode()).isEqualTo(200);
            link.restore();
            eventually(() -> assertThat(Http.get(url + "/outbox/health/ready").statusCode())
                    .isEqualTo(200));
        } finally {
            stop();
            broker.stop();
        }
    }

    private static Map<String, String> on(Database database) {
        return Map.of("OUTBOX_DB_URL", database.url(), "OUTBOX_DB_USER", database.user());
    }

    @Test
    void neverLostRealEventsNeverGoToADemoBroker() throws Exception {
        Database database = Postgres.shared().newDatabase();
        assertThat(refusal(on(database), "relay")).contains("OUTBOX_BROKER_URL is not set", "start.sh console");
        try (var tables = new Tables(database)) {
            Store.open(tables.pool(), true);
        }
        assertThat(refusal(on(database))).contains("OUTBOX_BROKER_URL is not set");
    }

    @Test
    void theConsoleShowsADatabaseAndNeitherMovesNorSends() throws Exception {
        Database database = Postgres.shared().newDatabase();
        try (var tables = new Tables(database);
                var broker = new Proxy(Scratch.port())) {
            Store store = Store.open(tables.pool(), true);
            tables.publish("t", "k", 1);
            store.move(1, 1);
            tables.publish("t", "k", 2);
            var variables = new HashMap<>(on(database));
            variables.put("OUTBOX_BROKER_URL", broker.brokerUrl());
            String printed = script.start(variables, "console");
            String password = after("Log in", printed);
            assertThat(Http.get(url + "/outbox/", Http.session(url + "/outbox", "admin", password))
                            .body())
                    .contains("2 events");
            steadily(Duration.ofSeconds(3), () -> {
                assertThat(Http.json(Http.get(url + "/outbox/v1/status", Http.login("admin", password)))
                                .getInt("waiting"))
                        .isEqualTo(2);
                assertThat(tables.rows("SELECT payload FROM outbox_pending")).containsExactly("2");
            });
            assertThat(broker.attempts()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"WildFly", "payara", "glassfish", "liberty"})
    @Tag("slow")
    void aFullServerRunsTheEarAndTheShop(String server) throws Exception {
        String printed = script.start(Map.of(), server);
        String id = Http.json(pay("{}")).getString("paymentId");
        eventually(() -> assertThat(shop().getJsonObject("arrived")).containsOnlyKeys(id));
        assertThat(Http.get(url + "/outbox/v1/search?q=" + id, Http.login("admin", after("Log in", printed)))
                        .body())
                .contains("PaymentCaptured");
        String[] session = Http.session(url + "/outbox", "admin", after("Log in", printed));
        Matcher charts = Pattern.compile("webjars/[^\"]+")
                .matcher(Http.get(url + "/outbox/", session).body());
        assertThat(charts.find()).isTrue();
        for (String path : List.of(charts.group(), "static/console.js", "manual", "scheduled", "search?q=" + id)) {
            assertThat(Http.get(url + "/outbox/" + path, session).statusCode())
                    .as(path)
                    .isEqualTo(200);
        }
        assertThat(Http.json(Http.post(
                                url + "/outbox/act",
                                "do=pause&topic=payments&confirmed=true",
                                session[0],
                                session[1],
                                "Outbox-Script",
                                "true"))
                        .getString("notice"))
                .isEqualTo("Paused payments.");
        List<ProcessHandle> children = script.process().descendants().toList();
        stop();
        assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    }

    @Test
    void aBusyPortIsOneMessage() throws Exception {
        try (var busy = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(refusal(Map.of())).contains("port " + busy.getLocalPort() + " is not free", "OUTBOX_HTTP_PORT");
        }
    }

    @Test
    void anUnreachableDatabaseIsOneMessage() throws Exception {
        assertThat(refusal(
                        Map.of("OUTBOX_DB_URL", "jdbc:postgresql://127.0.0.1:" + Scratch.port() + "/db?password=hush")))
                .contains("cannot connect to the database")
                .doesNotContain("hush");
    }

    @Test
    void anUnsupportedDatabaseIsNamed() throws Exception {
        assertThat(refusal(Map.of("OUTBOX_DB_URL", "jdbc:oracle:thin:scott/hush@db:1521/shop")))
                .contains("jdbc:oracle", "is not supported")
                .doesNotContain("hush");
    }

    @Test
    void aFailedDeploymentIsOneMessage() throws Exception {
        assertThat(refusal(Map.of("OUTBOX_RELAY_LEESE", "20s"), "relay"))
                .contains("deployment failed", "did you mean outbox.relay.lease?");
    }
}
