package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.json.JsonObject;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ApiIT {
    private Site site;
    private Api api;

    @BeforeEach
    void open() throws Exception {
        site = Site.emptied();
        api = Api.ofAdmin(site);
    }

    private static void assertProblem(HttpResponse<String> response, int status, String detail) {
        assertThat(response.statusCode() + " " + response.body())
                .startsWith(status + " ")
                .contains(detail);
    }

    @Test
    void everyDocumentedCallWorksAndAnswersAsDocumented() throws Exception {
        mendOneKey();
        discardAMistypedTopic();
        useTheHistory();
        handleScheduledEvents();
        rewindAMissedType();
        dismissAMissedType();
        api.act("topics/t/rewind", "{'consumer': 'later', 'from': 1}");
        assertThat(Http.json(api.post("topics/t/remove", "{'consumer': 'later', 'reason': 'r'}"))
                        .getInt("events"))
                .isPositive();
        site.parkInvoices(2, 0);
        assertThat(Http.json(api.post("parked/replay", "{'all': true}")).getInt("events"))
                .isEqualTo(2);
        site.awaitHeld("PARKED", 2);
        assertThat(Http.json(api.post("parked/discard", "{'key': '1', 'reason': 'r'}"))
                        .getInt("events"))
                .isOne();
        assertThat(api.items("parked", "key")).containsExactly("0");
        assertThat(api.json("traffic?range=Day").getJsonArray("points")).hasSize(72);
        for (String file : List.of("parked.csv", "audit.csv", "search.csv?q=k", "openapi.yaml")) {
            assertThat(api.get(file).body().lines()).hasSizeGreaterThan(1);
        }
        assertThat(api.contract().succeeded())
                .containsExactlyInAnyOrderElementsOf(api.contract().calls());
    }

    private void handleScheduledEvents() {
        String first = site.schedule(null, "s", "1");
        String second = site.schedule("acme", "s", "2");
        assertThat(api.items("scheduled?key=s", "id")).containsExactly(first, second);
        assertThat(api.as("acme").items("scheduled", "id")).containsExactly(second);
        assertThat(api.get("scheduled.csv").body().lines()).hasSize(3);
        assertProblem(api.as("acme").post("scheduled/" + first + "/send", ""), 404, "no event");
        assertProblem(api.post("scheduled/" + first + "/cancel", ""), 400, "needs a reason");
        api.act("scheduled/" + first + "/cancel", "{'reason': 'r'}");
        assertProblem(api.get("events/" + first), 404, "was cancelled by admin");
        assertProblem(api.as("acme").get("events/" + first), 404, "no event");
        api.act("scheduled/" + second + "/send", "");
        assertProblem(api.post("scheduled/" + second + "/cancel", "{'reason': 'r'}"), 409, "was not scheduled");
        assertThat(api.items("audit?tenant=acme&event=" + second, "action")).containsExactly("send");
    }

    private void rewindAMissedType() throws Exception {
        String id = site.releases.miss("PaymentRefunded", 3).get(0);
        String body = "{'consumer': 'stock', 'type': 'PaymentRefunded'}";
        for (Api user : List.of(api, api.as("acme"))) {
            JsonObject status = user.json("status");
            assertThat(status.getString("health") + ": " + status.getString("summary"))
                    .isEqualTo("degraded: Consumer stock has missed 3 events of the type PaymentRefunded.");
            assertThat(status.toString())
                    .contains("\"duty\":\"types\"", "{\"ignored\":0,\"missed\":3,\"type\":\"PaymentRefunded\"}");
        }
        assertThat(api.items("search?q=" + id, "state")).containsExactly("missed");
        assertProblem(api.as("acme").post("topics/payments/rewind-type", body), 403, "tenants");
        assertProblem(api.post("topics/payments/rewind-type", body), 409, "No running node has a handler");

        var applied = new CopyOnWriteArrayList<String>();
        try (var node = site.releases.nodeTaking("PaymentRefunded", applied)) {
            assertThat(api.post("topics/payments/rewind-type", body).body()).isEqualTo("{\"events\":3}");
            site.tables.awaitCounts(0, 0, 0);
        }
        assertThat(applied).containsExactly("1", "2", "3");
        assertProblem(api.post("topics/payments/rewind-type", body), 409, "has missed no event");
    }

    private void dismissAMissedType() {
        String id = site.releases.miss("PaymentVoided", 2).get(0);
        String path = "topics/payments/dismiss-type";
        assertProblem(api.post(path, "{'consumer': 'stock', 'reason': 'r'}"), 400, "Give the type");
        assertProblem(api.post(path, "{'consumer': 'stock', 'type': 'PaymentVoided'}"), 400, "needs a reason");
        assertProblem(api.post(path, "{'consumer': 'stok', 'type': 'PaymentVoided', 'reason': 'r'}"), 404, "stok");
        assertThat(api.post(path, "{'consumer': 'stock', 'type': 'PaymentVoided', 'reason': 'r'}")
                        .body())
                .isEqualTo("{\"events\":2}");
        assertThat(api.items("search?q=" + id, "state")).containsExactly("discarded");
        assertThat(api.items("audit?action=dismiss", "detail")).containsExactly("consumer stock: type PaymentVoided");

        site.releases.passOver("PaymentVoided", 1);
        assertThat(api.json("status").toString())
                .contains("\"health\":\"healthy\"", "{\"ignored\":1,\"missed\":0,\"type\":\"PaymentVoided\"}");
    }

    private void useTheHistory() {
        assertThat(api.json("topics/t/resendable?from=1").getInt("events")).isEqualTo(2);
        assertThat(api.json("history").getInt("earliest")).isOne();
        Http.json(api.post("consumers/stock/grant", "{'topics': ['t']}"));
        assertThat(api.items("consumers", "name")).containsExactly("stock");
        api.act("consumers/stock/revoke", "");
        assertProblem(api.post("topics/t/resend", "{'destination': 'activemq.management'}"), 400, "is not valid");
        assertProblem(api.post("topics/t/resend", "{'destination': 'a', 'from': 9999999}"), 409, "Nothing of t");
        int resend = Http.json(api.post("topics/t/resend", "{'destination': 'paymnets', 'from': 1}"))
                .getInt("id");
        api.act("resends/" + resend + "/cancel", "");
        assertThat(api.json("resends/" + resend).getString("state")).isEqualTo("cancelled");
        assertThat(api.items("resends", "destination")).containsExactly("queue:paymnets");
        for (String wide :
                List.of("{'topic': 't'", "{'key': []", "{'key': 'p', 'topic': ''", "{'key': 'p', 'tenant': null")) {
            assertThat(api.post("erasure", wide + ", 'reason': 'r'}").statusCode())
                    .as(wide)
                    .isEqualTo(400);
        }
        assertThat(Http.json(api.post("erasure/count", "{'key': ['p']}")).getInt("events"))
                .isPositive();
        assertThat(Http.json(api.post("erasure", "{'key': ['p'], 'reason': 'r'}"))
                        .getInt("events"))
                .isPositive();
        assertThat(api.get("events").body()).contains("\"erased\":true");
        assertThat(api.items("audit", "action")).contains("erase", "cancel", "resend", "revoke", "grant");
    }

    private void mendOneKey() throws Exception {
        api.act("topics/t/pause", "");
        String first = site.publish("t", null, "k", "{");
        String second = site.publish("t", null, "k", "[");
        String third = site.publish("t", null, "k", "3");
        api.act("topics/t/resume", "{'reason': 'go'}");
        site.awaitHeld("HELD", 2);
        assertThat(api.json("status").getString("summary")).isEqualTo("1 event is parked, with 2 more held behind.");
        assertThat(api.items("parked", "held")).containsExactly("2");
        assertThat(api.json("parked/causes").toString()).contains("not valid JSON near character …");
        assertThat(api.json("events/" + third).getString("behind")).isEqualTo(first);

        assertProblem(api.post("parked/" + third + "/replay", ""), 409, "it is held");
        assertProblem(api.post("parked/" + UUID.randomUUID() + "/replay", ""), 404, "no event");
        assertProblem(api.post("parked/" + first + "/discard", "{'reason': ' '}"), 400, "needs a reason");
        assertProblem(
                api.post("parked/" + first + "/replace", "{'payload': '{{', 'reason': 'r'}"), 400, "not valid JSON");
        api.act("parked/" + first + "/replay", "");
        site.awaitHeld("PARKED", 1);
        api.act("parked/" + first + "/replace", "{'payload': ' 1.50 ', 'headers': {'n': 1}, 'reason': 'typo'}");
        eventually(() -> assertThat(api.items("parked", "id")).containsExactly(second));
        api.act("parked/" + second + "/discard", "{'reason': 'junk'}");
        try (var queue = site.receive("t")) {
            queue.expect(" 1.50 ", 3);
            assertThat(queue.events().get(0).headers()).isEqualTo(Map.of("n", 1));
        }
        eventually(() -> assertThat(api.items("search?q=k", "state")).containsExactly("sent", "discarded", "sent"));
        assertThat(api.json("events/" + first).getJsonArray("attempts")).hasSize(2);
        assertThat(api.json("events/" + first + "/content").getString("payload"))
                .isEqualTo(api.get("events/" + first + "/payload").body())
                .isEqualTo(" 1.50 ");
        assertThat(api.items("audit?operator=Admin", "action"))
                .containsExactly("discard", "replace", "replay", "resume", "pause");
    }

    private void discardAMistypedTopic() {
        assertProblem(api.post("topics/t/retry", ""), 409, "not stalled");
        assertProblem(api.post("topics/t/discard", "{'reason': 'r'}"), 409, "pause it first");
        site.tables.publish("paymnets", "p", 1, 2);
        eventually(() -> assertThat(api.json("status").getString("summary"))
                .startsWith("Topic paymnets is stalled, with 2 events waiting"));
        api.act("topics/paymnets/retry", "");
        eventually(() ->
                assertThat(api.json("topics/paymnets/waiting").getInt("events")).isEqualTo(2));
        assertThat(Http.json(api.post("topics/paymnets/discard", "{'reason': 'mistyped'}"))
                        .getInt("events"))
                .isEqualTo(2);
        assertThat(api.json("status").getString("health")).isEqualTo("healthy");
    }

    @Test
    void twoOperatorsReplayTheSameTenThousandAndEachIsReplayedOnceInOrder() throws Exception {
        site.parkInvoices(10_000, 2000);
        JsonObject counted = api.json("parked/causes");
        assertThat(counted.getJsonArray("causes")).hasSize(1);
        assertThat(api.get("parked.csv").body().lines()).hasSize(10_001);
        site.giveTaxNumbers(10_000);
        String body = "{'topic': 'invoices', 'to': '" + counted.getString("asOf") + "'}";
        var calls = Stream.of("admin", "operator")
                .map(user -> CompletableFuture.supplyAsync(
                        () -> api.as(user).post("parked/replay", body), task -> new Thread(task).start()))
                .toList();
        assertThat(calls.stream()
                        .mapToInt(call -> Http.json(call.join()).getInt("events"))
                        .sum())
                .isEqualTo(10_000);
        assertThat(site.tables.rows("SELECT COUNT(*), COUNT(DISTINCT event_id) FROM outbox_audit"))
                .containsExactly("10000 10000");
        try (var queue = site.receive("invoices")) {
            queue.expectRange(12_000);
        }
    }

    @Test
    void aListIsPagedAndFiltered() {
        site.parkInvoices(5, 0);
        String id = site.publish("t", "acme", " 鍵 &", "{");
        site.awaitHeld("PARKED", 6);
        assertThat(api.items(
                        "parked?limit=2&after=" + api.json("parked?limit=2").getString("next"), "key"))
                .containsExactly("3", "4");
        assertThat(api.json("parked?limit=6").isNull("next")).isTrue();
        String parkedAt = api.items("parked?tenant=acme", "parkedAt").get(0);
        for (String filter : List.of(
                "Topic=+t+",
                "type=T",
                "key=" + URLEncoder.encode(" 鍵 &", UTF_8),
                "from=" + parkedAt,
                "id=" + id.toUpperCase())) {
            assertThat(api.items("parked?" + filter, "id")).as(filter).containsExactly(id);
        }
        assertThat(api.items("search?q=%22" + id.toUpperCase() + "%22%0D%0A", "id"))
                .containsExactly(id);
    }

    @Test
    void whatCouldWidenABulkActionIsRefused() {
        site.parkInvoices(1, 0);
        assertProblem(api.post("parked/discard", "{'reason': 'r'}"), 400, "Give a filter");
        assertProblem(api.post("parked/discard", "{'topik': 'x', 'type': 'Test', 'reason': 'r'}"), 400, "topik");
        assertProblem(api.post("parked/discard", "{'key': null, 'type': 'Test', 'reason': 'r'}"), 400, "key is empty");
        assertProblem(
                api.post("parked/discard", "{'tenant': '\u00A0', 'type': 'Test', 'reason': 'r'}"),
                400,
                "tenant is empty");
        assertProblem(api.post("parked/discard", "{'id': [], 'type': 'Test', 'reason': 'r'}"), 400, "empty list");
        assertProblem(api.post("parked/discard?key=x", "{'all': true, 'reason': 'r'}"), 400, "in the JSON body");
        assertProblem(api.post("parked/discard", "{'to': '2030-01-01T00:00', 'reason': 'r'}"), 400, "with its zone");
        assertThat(api.items("parked", "id")).hasSize(1);
    }

    @Test
    void badInputNamesItsCause() {
        assertProblem(api.get("parked?limit=0"), 400, "from 1 to 1000");
        assertProblem(api.get("parked?after=x"), 400, "cursor");
        assertProblem(api.get("parked?key=%00"), 400, "U+0000");
        assertProblem(api.get("search"), 400, "id or key");
        assertProblem(api.get("events/1-1-1-1-1"), 400, "not an event id");
        assertProblem(api.post("topics/a%20b/pause", ""), 400, "not valid");
        assertProblem(api.post("topics/t/pause", "{"), 400, "not a JSON object");
        assertProblem(api.post("topics/t/pause", "[".repeat(100_000)), 400, "not a JSON object");
        assertProblem(
                Http.form(site.url + "/v1/topics/t/pause", "{\"reason\": \"r\"}", Http.login("admin", Site.PASSWORD)),
                415,
                "application/json");
    }

    @Test
    void anExportKeepsTextFromBecomingAFormula() {
        site.publish("t", "@x", "=1+1,\"é\"", "{");
        site.awaitHeld("PARKED", 1);
        assertThat(api.get("parked.csv").body()).startsWith("\uFEFFid,").contains(",\"'=1+1,\"\"é\"\"\",'@x,");
    }
}
