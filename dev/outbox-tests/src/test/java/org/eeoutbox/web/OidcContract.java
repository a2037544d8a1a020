package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.PayaraMicro;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The console and the API behind Keycloak, which is another site to the browser. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OidcContract extends BrowserRig {
    static final Path BUILD = Scratch.CHECKOUT.resolve("dev/outbox-launcher/target");

    private Keycloak keycloak;
    private Server server;
    private Tables tables;
    private String url;

    abstract Keycloak keycloak();

    abstract Server newServer();

    @BeforeAll
    void start() throws Exception {
        keycloak = keycloak();
        Database database = Postgres.shared().newDatabase();
        server = newServer();
        server.start(
                database,
                Map.of(
                        "outbox",
                        Scratch.CHECKOUT
                                .resolve("outbox-ear/target")
                                .resolve(server instanceof PayaraMicro ? "outbox-micro.war" : "outbox.ear")),
                Map.of(
                        "JAVA_OPTS",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx1g",
                        "OUTBOX_BROKER_URL",
                        "none",
                        "OUTBOX_ADMIN_PASSWORD",
                        "secret",
                        "OUTBOX_LOGIN",
                        "oidc",
                        "OUTBOX_OIDC_ISSUER",
                        keycloak.issuer + "/",
                        "OUTBOX_OIDC_CLIENT_ID",
                        "outbox",
                        "OUTBOX_OIDC_CLIENT_SECRET",
                        "s3cret",
                        "OUTBOX_OIDC_ROLES_CLAIM",
                        "realm_access.roles",
                        "OUTBOX_OIDC_TENANTS_CLAIM",
                        "tenants",
                        "OUTBOX_GROUP_OPERATOR",
                        "oncall"));
        server.awaitReady(List.of("/outbox/health/ready"));
        url = server.url().replace("127.0.0.1", "localhost") + "/outbox";
        tables = new Tables(database);
        for (String tenant : List.of("acme", "globex")) {
            tables.update(
                    "INSERT INTO outbox_pending (topic, event_type, tenant, event_key, payload, due_at) VALUES ('t', 'T', ?, ?, '1', now() + interval '1 day')",
                    tenant,
                    "of-" + tenant);
        }
    }

    @AfterAll
    void stop() throws Exception {
        server.stop();
        tables.close();
    }

    private static void answerKeycloak(com.microsoft.playwright.Page tab, String user) {
        tab.fill("#username", user);
        tab.fill("#password", "theirs");
        tab.click("#kc-login");
    }

    private void logIn(String user, String path) {
        page.navigate(url + path);
        assertThat(page.url()).startsWith(keycloak.issuer);
        answerKeycloak(page, user);
    }

    private String sessionId() {
        return page.context().cookies(url + "/").stream()
                .filter(cookie -> cookie.name.equals("OUTBOX_SESSION"))
                .findAny()
                .orElseThrow()
                .value;
    }

    private int status(String path, String... headers) {
        return Http.get(url + path, headers).statusCode();
    }

    @Test
    void aLoginLeadsToThePageThatWasAskedForAndALogoutEndsBothSessions() {
        page.navigate(url + "/scheduled?topic=t");
        String before = sessionId();
        answerKeycloak(page, "operator");
        page.waitForURL(url + "/scheduled?topic=t");
        expect("body", "operator", "of-acme", "of-globex");
        String[] session = {"Cookie", "OUTBOX_SESSION=" + sessionId()};
        assertThat(sessionId()).isNotEqualTo(before);
        assertThat(page.context().cookies(url + "/"))
                .filteredOn(cookie -> cookie.name.equals("OUTBOX_SESSION"))
                .singleElement()
                .matches(cookie -> cookie.httpOnly && cookie.path.equals("/outbox"));
        assertThat(status("/v1/status", session)).isEqualTo(200);
        assertThat(Http.post(url + "/v1/topics/t/pause", "", session).statusCode())
                .isEqualTo(401);
        assertThat(Http.post(url + "/session/end", "", session[0], session[1], "Sec-Fetch-Site", "cross-site")
                        .statusCode())
                .isEqualTo(403);
        page.click("text=Log out");
        expect("main", "You are logged out");
        photograph("logged-out");
        assertThat(Stream.of("/v1/status", "/static/console.js").map(path -> status(path, session)))
                .containsOnly(401);
        page.click("a:text-is('Log in')");
        page.waitForSelector("#kc-login");
    }

    @Test
    void expiredTokensAreRenewedUntilTheProviderEndsTheSessionAndThePageThenGoesOn() {
        logIn("limited", "/scheduled");
        expect("body", "acme only", "of-acme");
        assertThat(page.content()).doesNotContain("globex");
        String[] session = {"Cookie", "OUTBOX_SESSION=" + sessionId()};
        // Longer than the first token lives.
        steadily(
                Duration.ofSeconds(12),
                () -> assertThat(status("/v1/history", session)).isEqualTo(403));
        keycloak.endSessions("limited");
        page.click("#stale button");
        expect("#login", "Your session has ended");
        photograph("session-ended-at-provider");
        assertThat(status("/v1/status", session)).isEqualTo(401);
        var tab = page.context().waitForPage(() -> page.click("#login a"));
        answerKeycloak(tab, "limited");
        tab.waitForSelector("#who");
        tab.close();
        page.click("text=Go on");
        eventually(() -> assertThat(page.isVisible("#stale")).isFalse());
    }

    @Test
    void aLinkThatIsOpenedAfterTheProviderHasEndedTheSessionLeadsThroughTheLogin() {
        logIn("limited", "/manual");
        page.waitForSelector("#who");
        keycloak.endSessions("limited");
        eventually(() -> {
            page.navigate(url + "/parked");
            assertThat(page.url()).startsWith(keycloak.issuer);
        });
        answerKeycloak(page, "operator");
        page.waitForURL(url + "/parked");
        assertThat(page.innerText("#who")).isEqualTo("operator");
    }

    @ParameterizedTest
    @ValueSource(strings = {"roleless", "tenantless"})
    void aUserWithoutARoleOrATenantSeesNothingAndCanLogOut(String user) {
        logIn(user, "/scheduled");
        expect("main", "none of the outbox's roles");
        assertThat(status("/v1/status", "Cookie", "OUTBOX_SESSION=" + sessionId()))
                .isEqualTo(403);
        assertThat(status("/v1/status", keycloak.bearer("tool", user))).isEqualTo(403);
        page.click("text=Log out");
        expect("main", "You are logged out");
    }

    @Test
    void aCallbackThatThisBrowserDidNotAskForLogsNobodyIn() {
        page.navigate(url + "/");
        page.navigate(url + "/session/callback?code=1&state=2");
        expect("main", "did not complete");
        assertThat(status("/v1/status", "Cookie", "OUTBOX_SESSION=" + sessionId()))
                .isEqualTo(401);
    }

    @Test
    void aBearerTokenHasItsRolesAndTenantsAndItsNameIsAudited() {
        String[] operator = keycloak.bearer("tool", "operator");
        String[] limited = keycloak.bearer("tool", "limited");
        assertThat(Http.post(url + "/v1/topics/t/pause", "", limited).statusCode())
                .isEqualTo(403);
        assertThat(Http.post(url + "/v1/topics/t/pause", "", operator).statusCode())
                .isEqualTo(204);
        HttpResponse<String> audit = Http.get(url + "/v1/audit", operator);
        assertThat(audit.body()).contains("\"operator\":\"operator\"");
        assertThat(audit.headers().allValues("Set-Cookie")).isEmpty();
        assertThat(Http.get(url + "/v1/scheduled", limited).body())
                .contains("of-acme")
                .doesNotContain("globex");
        assertThat(Stream.of(operator, limited).map(token -> status("/metrics", token)))
                .containsExactly(200, 403);
        assertThat(Stream.of("acme", "globex").map(tenant -> status("/v1/events?tenant=" + tenant, limited)))
                .containsExactly(200, 403);
        String consumer = Http.json(Http.post(
                        url + "/v1/consumers/reports/grant",
                        "{\"topics\": \"*\"}",
                        operator[0],
                        operator[1],
                        "Content-Type",
                        "application/json"))
                .getString("token");
        assertThat(Stream.of("/v1/events", "/v1/status").map(path -> status(path, Keycloak.bearer(consumer))))
                .containsExactly(200, 401);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/v1/events;x", "/v1/%65vents"})
    void aTokensTenantsHoldHoweverTheFeedsPathIsSpelt(String path) {
        assertThat(status(path + "?tenant=globex", keycloak.bearer("tool", "limited")))
                .isIn(401, 403);
    }

    @Test
    void aPageIsEmptiedWhenAUserWithoutARoleLogsInInAnotherTab() {
        logIn("limited", "/scheduled");
        expect("main", "of-acme");
        // The page's scripts need the session too.
        page.waitForLoadState();
        page.context().clearCookies();
        try (var tab = page.context().newPage()) {
            tab.navigate(url + "/");
            answerKeycloak(tab, "roleless");
            tab.waitForURL("**/login?failed=role");
        }
        expect("main", "none of the outbox's roles");
    }

    @Test
    void noOtherTokenOrPasswordIsTaken() {
        String[] brief = keycloak.bearer("brief", "operator");
        String[] parts =
                keycloak.tokens("tool", "operator").getString("access_token").split("\\.");
        String others =
                keycloak.tokens("tool", "limited").getString("access_token").split("\\.")[2];
        String unsigned = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8));
        assertThat(Http.get(url + "/v1/status", keycloak.bearer("other", "operator"))
                        .body())
                .contains("401", "aud");
        assertThat(Http.get(
                                url + "/v1/status",
                                Keycloak.bearer(
                                        keycloak.tokens("outbox", "operator").getString("id_token")))
                        .body())
                .contains("401", "ID token");
        for (String[] wrong : List.of(
                keycloak.administrator(),
                Keycloak.bearer(parts[0] + "." + parts[1] + "." + others),
                Keycloak.bearer(unsigned + "." + parts[1] + "."),
                Keycloak.bearer("nonsense"),
                Http.login("admin", "secret"),
                new String[0])) {
            assertThat(Stream.of("/v1/status", "/v1/events", "/metrics").map(path -> status(path, wrong)))
                    .containsOnly(401);
        }
        eventually(() -> assertThat(Http.get(url + "/v1/status", brief).body()).contains("401", "Expired"));
    }

    @Test
    void whileTheProviderIsAwayBearerTokensWorkAndASessionWaitsForIt() {
        String[] token = keycloak.bearer("tool", "operator");
        assertThat(status("/v1/status", token)).isEqualTo(200);
        logIn("operator", "/manual");
        page.waitForSelector("#who");
        String[] session = {"Cookie", "OUTBOX_SESSION=" + sessionId()};
        keycloak.link.cut();
        try {
            eventually(() -> assertThat(status("/v1/status", session)).isEqualTo(503));
            assertThat(status("/v1/status", token)).isEqualTo(200);
        } finally {
            keycloak.link.restore();
        }
        assertThat(status("/v1/status", session)).isEqualTo(200);
    }
}
