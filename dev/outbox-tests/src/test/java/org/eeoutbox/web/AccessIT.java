package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AccessIT {
    private static final List<String> PAGES = List.of(
            "/",
            "/index.xhtml",
            "/parked",
            "/parked.xhtml",
            "/search",
            "/audit",
            "/consumers",
            "/history",
            "/event",
            "/scheduled",
            "/manual");

    private Site site;
    private Api api;
    private String id;

    @BeforeEach
    void parkOne() throws Exception {
        site = Site.emptied();
        api = Api.ofAdmin(site);
        id = site.publish("t", "other", "k", "{ a-private-payload");
        site.awaitHeld("PARKED", 1);
    }

    private List<String> refusedTo(String user) {
        return api.contract().calls().stream()
                .filter(call -> api.as(user).statusOf(call, UUID.randomUUID().toString(), "u") == 403)
                .toList();
    }

    private void assertNothingChanged() {
        assertThat(site.tables.rows("SELECT action FROM outbox_audit")).isEmpty();
        assertThat(site.tables.rows("SELECT state FROM outbox_held")).containsExactly("PARKED");
    }

    private HttpResponse<String> call(String call, String... headers) {
        String url = site.url + "/v1/" + Api.path(call, id, "t");
        return call.startsWith("GET") ? Http.get(url, headers) : Http.post(url, "", headers);
    }

    @Test
    void everyPageAndCallRefusesAStranger() {
        for (String call : api.contract().calls()) {
            HttpResponse<String> response = call(call);
            api.contract().check(response);
            assertThat(response.statusCode()).as(call).isEqualTo(401);
        }
        assertThat(Http.get(site.url + "/metrics").statusCode()).isEqualTo(401);
        for (String page : Stream.concat(PAGES.stream(), Stream.of("/health/../parked", "/login/../audit"))
                .toList()) {
            assertThat(Http.get(site.url + page).headers().firstValue("Location"))
                    .as(page)
                    .get()
                    .asString()
                    .startsWith("/outbox/login");
        }
        assertNothingChanged();
    }

    @Test
    void eachRoleAllowsItsOwnCallsOnly() throws Exception {
        List<String> reading = List.of("GET /events", "GET /events/{id}/content", "GET /events/{id}/payload");
        List<String> editing = List.of("POST /parked/{id}/replace");
        List<String> erasing = List.of("POST /erasure", "POST /erasure/count");
        List<String> operating = api.contract().calls().stream()
                .filter(call -> call.startsWith("POST") && !editing.contains(call) && !erasing.contains(call))
                .toList();
        assertThat(refusedTo("viewer"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(reading, editing, operating, erasing)
                        .flatMap(List::stream)
                        .toList());
        assertThat(refusedTo("reader"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(editing, operating, erasing)
                        .flatMap(List::stream)
                        .toList());
        assertThat(refusedTo("editor"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(reading, operating, erasing)
                        .flatMap(List::stream)
                        .toList());
        assertThat(refusedTo("eraser"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(reading, editing, operating)
                        .flatMap(List::stream)
                        .toList());
        assertNothingChanged();
        assertThat(refusedTo("operator"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(
                                reading,
                                editing,
                                erasing,
                                List.of("POST /consumers/{name}/grant", "POST /topics/{topic}/resend"))
                        .flatMap(List::stream)
                        .toList());

        assertThat(page("viewer", "/event?id=" + id))
                .contains("needs the role reader")
                .doesNotContain("a-private-payload", "data-ask");
        assertThat(page("editor", "/event?id=" + id))
                .contains("Show the difference")
                .doesNotContain("a-private-payload");
        assertThat(page("reader", "/event?id=" + id)).contains("a-private-payload");
        assertThat(site.log()).doesNotContain("a-private-payload", Site.PASSWORD);
    }

    private String page(String user, String path) {
        return Http.get(site.url + path, Http.session(site.url, user, Site.PASSWORD))
                .body();
    }

    @Test
    void aTenantsUserSeesAndChangesOnlyItsEvents() {
        Api acme = api.as("acme");
        assertThat(refusedTo("acme"))
                .containsExactlyInAnyOrderElementsOf(api.contract().calls().stream()
                        .filter(call -> call.matches(".*/(topics|traffic|consumers|history|resends).*"))
                        .toList());
        assertThat(Http.get(site.url + "/metrics", Http.login("acme", Site.PASSWORD))
                        .statusCode())
                .isEqualTo(403);
        assertThat(acme.json("status").getJsonArray("topics")).isEmpty();
        assertThat(acme.items("parked?tenant=other", "id")).isEmpty();
        assertThat(acme.items("search?q=k", "id")).isEmpty();
        assertThat(acme.get("events/" + id + "/content").statusCode()).isEqualTo(404);
        assertThat(acme.post("parked/" + id + "/replace", "{'payload': '1', 'reason': 'r'}")
                        .statusCode())
                .isEqualTo(404);
        assertThat(Http.json(acme.post("parked/discard", "{'all': true, 'reason': 'r'}"))
                        .getInt("events"))
                .isZero();
        assertThat(Http.json(acme.post("erasure", "{'key': 'k', 'reason': 'r'}"))
                        .getInt("events"))
                .isZero();
        assertThat(page("ACME", "/"))
                .contains("Your tenants have no unsent events")
                .doesNotContain("Throughput");
        assertThat(page("acme", "/event?id=" + id))
                .contains("There is no event")
                .doesNotContain("a-private-payload");
        assertNothingChanged();

        String own = site.publish("t", "acme", "a", "{");
        site.awaitHeld("PARKED", 2);
        acme.act("parked/" + own + "/discard", "{'reason': 'r'}");
        assertThat(acme.items("audit", "operator")).containsExactly("acme");
    }

    @Test
    void anotherSitesPageChangesNothingAndNeitherDoesAGet() {
        String[] login = Http.login("admin", Site.PASSWORD);
        String[] session = Http.session(site.url, "admin", Site.PASSWORD);
        for (String call : api.contract().calls().stream()
                .filter(call -> call.startsWith("POST"))
                .toList()) {
            assertThat(call(call, login[0], login[1], "Origin", "http://127.0.0.1:1")
                            .statusCode())
                    .as(call)
                    .isEqualTo(403);
            assertThat(call(call, login[0], login[1], "Sec-Fetch-Site", "same-site")
                            .statusCode())
                    .as(call)
                    .isEqualTo(403);
            assertThat(call(call, session).statusCode()).as(call).isEqualTo(401);
            assertThat(call(call.replace("POST", "GET"), login).statusCode())
                    .as(call)
                    .isEqualTo(405);
        }
        for (String path : List.of("/act", "/session/start", "/session/end")) {
            assertThat(Http.form(site.url + path, "", session[0], session[1], "Origin", "null")
                            .statusCode())
                    .as(path)
                    .isEqualTo(403);
        }
        assertThat(Http.form(site.url + "/act", "do=discard&confirmed=true&reason=r&asOf=2999-01-01T00:00Z", session)
                        .statusCode())
                .isEqualTo(403);
        assertNothingChanged();
    }

    @Test
    void aSessionHasASafeCookieAndEndsAtLogout() {
        HttpResponse<String> login = Http.form(
                site.url + "/session/start",
                "username=viewer&password=" + Site.PASSWORD + "&next=//elsewhere.example",
                "Origin",
                "https://console.example",
                "X-Forwarded-Host",
                "console.example");
        assertThat(login.headers().firstValue("Location")).contains("/outbox/");
        assertThat(Http.sessionCookie(site.url, "viewer", Site.PASSWORD))
                .contains("HttpOnly", "Secure", "SameSite=Lax", "Path=/outbox");

        String[] session = Http.session(site.url, "viewer", Site.PASSWORD);
        for (String page : PAGES) {
            HttpResponse<String> response = Http.get(site.url + page + "?id=" + id, session);
            assertThat(response.statusCode()).as(page).isEqualTo(200);
            assertThat(response.headers().allValues("Content-Security-Policy"))
                    .singleElement()
                    .asString()
                    .contains("default-src 'none'", "script-src 'self';");
            assertThat(response.headers().firstValue("Cache-Control"))
                    .get()
                    .asString()
                    .startsWith("no-store");
        }
        assertThat(Http.get(site.url + "/nothing", session).body())
                .contains("cannot be shown")
                .doesNotContain("Payara");
        Http.form(site.url + "/session/end", "", session);
        assertThat(Http.get(site.url + "/", session).statusCode()).isEqualTo(303);
    }

    @Test
    void guessingIsBrakedForThatUserAlone() {
        List<Integer> statuses = IntStream.range(0, 15)
                .mapToObj(guess -> Http.get(site.url + "/v1/status", Http.login("guessed", "" + guess))
                        .statusCode())
                .toList();
        assertThat(statuses).startsWith(401).endsWith(429);
        assertThat(api.as("guessed").get("status").headers().firstValue("Retry-After"))
                .isPresent();
        assertThat(Http.form(site.url + "/session/start", "username=Guessed&password=" + Site.PASSWORD)
                        .headers()
                        .firstValue("Location"))
                .get()
                .asString()
                .contains("failed=braked");
        assertThat(api.get("status").statusCode()).isEqualTo(200);
    }
}
