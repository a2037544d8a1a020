package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Consumers in the console, the API and the metrics. The shop's handler runs in another application than these. */
@Tag("slow")
class ConsumersIT extends ConsoleRig {
    private Api api;

    @BeforeEach
    void connect() {
        api = Api.ofAdmin(site);
    }

    private String pay(String order) {
        String payment = Http.json(
                        Http.post(site.shop.url() + "/api/payments", order, "Content-Type", "application/json"))
                .getString("paymentId");
        eventually(
                () -> assertThat(api.items("search?q=" + payment, "position")).doesNotContain("null"));
        return api.items("search?q=" + payment, "id").get(0);
    }

    private List<String> way(String id) {
        return api.json("events/" + id).getJsonArray("deliveries").getValuesAs(JsonObject.class).stream()
                .map(one -> one.getString("consumer", one.getString("destination", "")) + " " + one.getString("state"))
                .toList();
    }

    /** It is parked at the broker's lane and at the consumer's. */
    private String malformedPayment() {
        String id = site.tables
                .rows(
                        "INSERT INTO outbox_pending (topic, event_type, event_key, payload) VALUES ('payments', 'PaymentCaptured', 'k', '{') RETURNING event_id")
                .get(0);
        site.awaitHeld("PARKED", 2);
        return id;
    }

    @Test
    void theDemosMisspeltPaymentIsParkedAtItsConsumerAndMendedInTheConsole() {
        page.navigate(site.shop.url() + "/");
        page.click("text=Pay, and misspell the event");
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/");
        expect("h1", "1 event is parked");
        expect("table.handlers", "stock of payments parked");
        expect(".parking", "Since", "stock of payments: 1 parked", "Runbook: OutboxConsumerParked");
        photograph("consumer-overview");
        page.click("table.handlers a");
        expect("table.parked", "payments, at consumer stock", "The warehouse has no product \"teax\"");
        page.click("table.parked th a");
        expect(".answer", "At consumer stock: Not applied.");
        expect("table.deliveries", "destination queue:payments sent The broker accepted it", "consumer stock parked");
        press("Replace");
        page.fill("[name=payload]", page.inputValue("[name=payload]").replace("teax", "tea"));
        page.click("#save");
        expect("#confirm", "consumer stock");
        expect("#confirm del", "teax");
        photograph("consumer-event");
        confirm("Replace 1 parked event?", "a typo");
        expect("#notice", "Replaced 1 event.");
        expect("table.deliveries", "consumer stock applied It was applied");
        assertThat(
                        site.tables.rows(
                                "SELECT 1 FROM shop_shipment s JOIN outbox_log g ON g.event_key = s.payment_id WHERE replaces IS NULL"))
                .hasSize(1);
    }

    @Test
    void aRowsActionIsForItsOwnLaneAndAConsumerIsPausedRewoundAndRemovedThere() {
        String id = malformedPayment();
        logIn("admin", "/parked");
        page.check("tr:has-text('consumer stock') [name=id]");
        press("Discard selected");
        confirm("Discard 1 parked event?", "junk");
        eventually(() -> assertThat(way(id)).containsExactly("queue:payments parked", "stock discarded"));

        page.navigate(site.url + "/consumers");
        page.click("tr:has-text('stock') button");
        confirm("Pause the consumer stock of payments?", "");
        expect("table.handlers", "stock of payments paused");
        page.fill("#rewind [name=consumer]", " typo ");
        page.fill("#rewind [name=topic]", "payments");
        press("Rewind…");
        confirm("Rewind the consumer typo of payments?", "");
        expect("table.handlers", "typo of payments left-over 1");
        photograph("rewound");
        press("Remove");
        confirm("Remove the consumer typo of payments?", "a typo");
        expect("#notice", "and gave up 1 event");
        assertThat(api.items("audit", "action")).containsExactly("remove", "rewind", "pause", "discard");
    }

    @Test
    void theApiNamesTheLaneOfEachParkedEventAndAsksForOneWhereThereAreSeveral() {
        String id = malformedPayment();
        assertThat(api.json("status").getInt("parked")).isEqualTo(2);
        assertThat(api.items("parked", "consumer")).containsExactlyInAnyOrder("null", "stock");
        assertThat(api.items("parked?destination=queue:payments", "consumer")).containsExactly("null");
        assertThat(api.items("parked?consumer=stock&topic=payments", "destination"))
                .containsExactly("null");
        assertThat(api.post("parked/" + id + "/replay", "").statusCode()).isEqualTo(409);
        assertThat(api.post("parked/" + id + "/replay", "{'consumer': 'stok'}").statusCode())
                .isEqualTo(404);
        assertThat(api.post("parked/" + id + "/replay", "{'consumer': 'stock', 'destination': 'payments'}")
                        .statusCode())
                .isEqualTo(400);

        api.act("parked/" + id + "/replace", "{'destination': 'payments', 'payload': '1', 'reason': 'r'}");
        eventually(() -> assertThat(way(id)).containsExactly("queue:payments sent", "stock parked"));
        assertThat(api.json("events/" + id + "/content").getString("payload")).isEqualTo("{");
        assertThat(api.json("events/" + id + "/content?destination=queue:payments")
                        .getString("payload"))
                .isEqualTo("1");
        assertThat(api.post("topics/payments/remove", "{'consumer': 'stock', 'reason': 'r'}")
                        .statusCode())
                .isEqualTo(409);
        assertThat(api.post("topics/payments/pause", "{'consumer': 'stok'}").statusCode())
                .isEqualTo(404);
        assertThat(api.as("acme")
                        .post("topics/payments/rewind", "{'consumer': 'stock'}")
                        .statusCode())
                .isEqualTo(403);
        assertThat(api.as("acme").json("status").getJsonArray("lanes")).isEmpty();
    }

    @Test
    void trueStatusAConsumersLagAFeedReadersAndAQueuesDepthShowInTheMetricsAndTheOverview() {
        api.post("consumers/reports/grant", "{'topics': 'payments'}");
        api.act("topics/payments/pause", "{'consumer': 'stock'}");
        String id = pay("{}");
        eventually(() -> assertThat(way(id)).containsExactly("queue:payments sent", "stock waiting"));
        eventually(() -> assertThat(Http.get(site.url + "/metrics", Http.login("viewer", Site.PASSWORD))
                        .body())
                .contains(
                        "outbox_consumer_events{consumer=\"stock\",state=\"waiting\",topic=\"payments\"} 1",
                        "outbox_consumer_paused{consumer=\"stock\",topic=\"payments\"} 1",
                        "outbox_feed_unread_events{reader=\"reports\"} 1",
                        "outbox_queue_consumers{destination=\"queue:payments\",topic=\"payments\"} 0")
                .containsPattern("outbox_consumer_lag_seconds\\{consumer=\"stock\".*} [1-9]"));
        assertThat(api.json("status").getString("summary"))
                .startsWith("Consumer stock is paused, with 1 event waiting");
        logIn("viewer", "/");
        expect("main", "reports payments all 1", "0 consumers");
        page.navigate(site.url + "/event?id=" + id);
        expect(".answer", "Not applied yet. The consumer is paused.");
        api.act("topics/payments/resume", "{'consumer': 'stock'}");
        expect("table.deliveries", "It was applied");
    }

    @Test
    void neverLostAnotherOutboxReceivesFromTheFeedByteForByteAndGoesOnWhereItStood() throws Exception {
        String token =
                Http.json(api.post("consumers/other/grant", "{'topics': 't'}")).getString("token");
        List<String> payloads = List.of(
                " {\"a\" : 1.0e1, \"data\": \"\\u00e9 😀\"}\r\n",
                "\"text\"",
                "7 ",
                "null",
                "[" + "{\"x\":[]},".repeat(9000) + "0]");
        payloads.forEach(payload -> site.publish("t", "acme", "k", payload));
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, content_type, headers, payload) VALUES ('t', 'T', 'k', 'text/plain', '{\"n\": 1}', 'a \"b\"')");
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, content_type, payload_bytes) VALUES ('t', 'T', 'k', 'image/png', ?)",
                (Object) new byte[] {0, -1});
        var seen = new CopyOnWriteArrayList<Envelope>();
        try (var tables = new Tables(Postgres.shared().newDatabase())) {
            Store.open(tables.pool(), true);
            Function<String, Outbox> other = given -> LocalNode.of(
                    new LocalHandlers(tables.pool()).on("stock", "in", null, (event, connection) -> seen.add(event)),
                    Map.of(),
                    null,
                    List.of(
                            "broker.url=none",
                            "relay.batch-events=70",
                            "receive.in.from=" + site.url + "/v1/events?topic=t",
                            "receive.in.token=" + given));
            try (Outbox node = other.apply("eeo_wrong");
                    var ticks = LocalNode.tick(node)) {
                tables.awaitReceiverStall("in", 1, "401.*token is not known");
            }
            try (Outbox node = other.apply(token);
                    var ticks = LocalNode.tick(node)) {
                eventually(() -> assertThat(seen).hasSize(7));
            }
            assertThat(seen.subList(0, 5)).map(event -> event.payload().text()).isEqualTo(payloads);
            assertThat(seen.get(0))
                    .extracting(Envelope::id, Envelope::key, Envelope::tenant)
                    .containsExactly(site.tables.idOf(payloads.get(0)), "k", "acme");
            assertThat(seen.get(5))
                    .extracting(Envelope::payload, Envelope::headers)
                    .containsExactly(Payload.of("a \"b\"", "text/plain"), Map.of("n", 1));
            assertThat(seen.get(6).payload()).isEqualTo(Payload.of(new byte[] {0, -1}, "image/png"));

            site.tables.publishRange("t", 1, 1200, 1);
            try (Outbox node = other.apply(token);
                    var ticks = LocalNode.tick(node)) {
                eventually(() -> assertThat(seen).hasSize(1207));
            }
            Receiver.assertRange(seen.subList(7, 1207), 1200);
            assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(1207);
        }
    }
}
