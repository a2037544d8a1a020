package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.web.FeedReader.bearer;
import static org.eeoutbox.web.FeedReader.data;

import io.cloudevents.CloudEvent;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.log.Restores;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FeedIT {
    private static final String[] ADMIN = Http.login("admin", Site.PASSWORD);

    private Site site;
    private Api api;
    private long start;

    @BeforeEach
    void open() throws Exception {
        site = Site.emptied();
        api = Api.ofAdmin(site);
        start = site.tables.number("SELECT last_position FROM outbox_head");
    }

    private void awaitLogged(int events) {
        eventually(() -> assertThat(site.tables.number("SELECT last_position FROM outbox_head"))
                .isEqualTo(start + events));
    }

    private List<String> read(String query) {
        return data(FeedReader.parse(api.get("events?" + query)));
    }

    private String grant(String name, String body) {
        return Http.json(api.post("consumers/" + name + "/grant", body)).getString("token");
    }

    @Test
    void gaplessATailAmidLateCommitsEqualsALaterRead() throws Exception {
        site.brokerLink.cut();
        ExecutorService writers = Executors.newFixedThreadPool(16);
        var done = new ArrayList<Future<?>>();
        for (int n = 0; n < 800; n++) {
            int payload = n;
            done.add(writers.submit(() -> {
                try (Connection open =
                        site.tables.begin("INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('t', 'T', '"
                                + payload + "')")) {
                    Thread.sleep(payload % 100 == 0 ? 1500 : new Random(payload).nextInt(100));
                    open.commit();
                }
                return null;
            }));
        }
        writers.shutdown();
        var tail = new ArrayList<CloudEvent>();
        var reader = new FeedReader(site, "after=" + start + "&timeout=500&limit=70", ADMIN);
        while (!writers.isTerminated()) {
            tail.addAll(reader.page());
        }
        for (Future<?> write : done) {
            write.get();
        }
        awaitLogged(800);
        tail.addAll(reader.toTheHead());

        assertThat(Set.copyOf(data(tail)).size()).isEqualTo(800);
        assertThat(data(tail).equals(data(new FeedReader(site, "", ADMIN).toTheHead())))
                .isTrue();
    }

    @Test
    void nothingThatAProducerCanStoreBreaksAPage() {
        String insert =
                "INSERT INTO outbox_pending (topic, event_type, event_key, source, content_type, headers, payload) VALUES ('t', ?, ?, ?, ?, ?, ?)";
        List<String> malformed = List.of("{", "1],[2", "1} ,{\"id\":\"forged\"", "", "\uFEFF1", "[".repeat(2000));
        malformed.forEach(
                payload -> site.tables.update(insert, "", "", "not a uri\n", "application/json", "[", payload));
        site.tables.update(insert, "T", "😀\"", "", "text/plain", "{\"a\": 1}", "a\n\"b\"");
        site.tables.update(insert, "T", null, "/", "application/vnd.acme.v1+json", null, "{ }");
        site.tables.update(insert, "T", null, "/", "APPLICATION/JSON", null, "{ }");
        site.tables.update(insert, "T", null, "/", "", null, "é");
        site.tables.update(insert, "T", null, "/", "application/json", null, null);
        site.tables.update(insert, "T", null, "/", "application/json", null, "{\"n\": 1.50, \"s\": \"\\u00e9😀\"}");
        awaitLogged(12);

        HttpResponse<String> page = api.get("events");
        List<CloudEvent> events = FeedReader.parse(page);
        assertThat(data(events).subList(0, 6)).isEqualTo(malformed);
        assertThat(data(events).subList(6, 11)).containsExactly("a\n\"b\"", "{ }", "{ }", "é", "none");
        assertThat(page.body()).contains("\"data\":{\"n\": 1.50, \"s\": \"\\u00e9😀\"}", "\"data_base64\":\"ew==\"");
        assertThat(events.get(6).getSubject()).isEqualTo("😀\"");
        assertThat(events.get(6).getExtension("headers")).isEqualTo("{\"a\": 1}");
    }

    @Test
    void cursorsAndFiltersAreReadAsTheyAreTyped() {
        String first = site.publish("t", "acme", "k", "1");
        awaitLogged(1);
        String trace = "00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01";
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, traceparent, payload) VALUES ('u', 'U', ?, '2')",
                trace);
        awaitLogged(2);
        CloudEvent second = FeedReader.parse(api.get("events?type=U")).get(0);

        assertThat(second.getExtension("traceparent")).isEqualTo(trace);
        assertThat(read("after=" + first.toUpperCase())).containsExactly("2");
        assertThat(read("From=" + second.getTime().toInstant())).containsExactly("2");
        assertThat(read("after=" + second.getExtension("sequence"))).isEmpty();
        assertThat(read("after=HEAD")).isEmpty();
        assertThat(read("topic=t,%20u&limit=99999")).containsExactly("1", "2");
        assertThat(read("tenant=acme&lastEventId=")).containsExactly("1");
        assertThat(api.get("events?type=none&after=" + start).headers().firstValue("Link"))
                .contains("</outbox/v1/events?after=" + second.getExtension("sequence") + "&type=none>; rel=\"next\"");
        for (String wrong : List.of(
                "after=" + (start + 3),
                "after=x",
                "after=-1",
                "after=" + UUID.randomUUID(),
                "after=1&from=2027-01-01T00:00Z",
                "topics=t",
                "limit=0")) {
            assertThat(api.get("events?" + wrong).statusCode()).as(wrong).isEqualTo(400);
        }

        site.tables.update("INSERT INTO outbox_purged VALUES ('t', ?, NULL, now())", start + 1);
        assertThat(api.get("events?after=" + start).body()).contains("\"status\":410", "\"earliest\":" + (start + 2));
        assertThat(api.get("events?lastEventId=" + UUID.randomUUID()).statusCode())
                .isEqualTo(410);
        assertThat(read("")).containsExactly("2");
        assertThat(read("topic=u&after=0")).containsExactly("2");
    }

    @Test
    void aCheckForARestoreBetweenAPollsTokenAndItsPageGivesNoFalse410() {
        String token = grant("reports", "{'topics': 't'}");
        site.publish("t", null, "k", "1");
        awaitLogged(1);
        var reader = new FeedReader(site, "after=" + (start + 1), bearer(token));
        assertThat(reader.page()).isEmpty();

        // The steps of the reader's next poll, with another node's check and a new event between the first two.
        Store store = Store.attach(site.tables.pool());
        var feed = new Feed(store.log(), store.tokens(), Runnable::run);
        Tokens.Holder holder = feed.holder(token).orElseThrow();
        assertThat(new Restores(store.database()).check(0)).isEmpty();
        site.publish("t", null, "k", "2");
        awaitLogged(2);
        assertThat(new FeedReader(site, "after=" + (start + 2), bearer(token))
                        .fetch()
                        .statusCode())
                .as("a cursor that the token has not been given")
                .isEqualTo(410);
        var from = new Feed.Cursor(start + 1, Feed.Reader.BY_POSITION);
        try (Memory.Share memory = new Memory().share()) {
            feed.readAs(holder, from.position(), holder.scope(), from, 10, memory);
        }

        site.publish("t", null, "k", "3");
        awaitLogged(3);
        assertThat(data(new FeedReader(site, "after=" + (start + 2), bearer(token)).page()))
                .containsExactly("3");
    }

    @Test
    void aReaderThatKnowsOnlyIdsMissesNothingAndNeverLoops() {
        String parked = site.publish("t", null, "k", "{");
        String last = site.publish("t", null, "other", "2");
        site.awaitHeld("PARKED", 1);
        api.act("parked/" + parked + "/replace", "{'payload': '1', 'reason': 'r'}");
        assertThat(read("lastEventId=" + last + "&timeout=300")).isEmpty();

        site.tables.publishRange("u", 1, 45_000, 10);
        site.publish("t", null, "k", "3");
        awaitLogged(45_004);
        // Each request does a bounded part of the search, and the next goes on from there.
        List<CloudEvent> page = Stream.generate(
                        () -> FeedReader.parse(api.get("events?type=T&limit=1&lastEventId=" + last)))
                .limit(4)
                .filter(events -> !events.isEmpty())
                .findFirst()
                .orElseThrow();
        assertThat(data(page)).containsExactly("1", "3");
        assertThat(page.get(0).getId()).isEqualTo(parked);
        assertThat(Long.valueOf((String) page.get(0).getExtension("replaces"))).isEqualTo(start + 1);

        var byPosition = new FeedReader(site, "type=T&after=" + (start + 3), ADMIN);
        assertThat(byPosition.page()).as("a page's cost is bounded").isEmpty();
        assertThat(data(byPosition.toTheHead())).containsExactly("3");
    }

    @Test
    void aTokenReadsItsTopicsAndTenantsAndNothingElse() {
        String[] acme = bearer(grant("Acme", "{'topics': ['t'], 'tenants': ['acme']}"));
        String own = site.publish("t", "acme", "k", "1");
        site.publish("t", "other", "k", "2");
        site.publish("t", null, "k", "3");
        site.publish("u", "acme", "k", "4");
        awaitLogged(4);
        assertThat(api.items("consumers", "behind")).containsExactly("1");

        var reader = new FeedReader(site, "", acme);
        assertThat(data(reader.page())).containsExactly("1");
        assertThat(reader.page()).isEmpty();
        assertThat(api.items("consumers", "behind")).containsExactly("0");
        assertThat(data(FeedReader.parse(api.as("acme").get("events")))).containsExactly("1", "4");
        for (String outside : List.of("topic=u", "tenant=other")) {
            assertThat(new FeedReader(site, outside, acme).fetch().statusCode()).isEqualTo(403);
        }
        for (String path : List.of("/v1/status", "/v1/events/" + own + "/content", "/metrics")) {
            assertThat(Http.get(site.url + path, acme).statusCode()).as(path).isEqualTo(401);
        }
        for (String wide : List.of(
                "{}",
                "{'topics': []}",
                "{'topics': 't', 'tenants': null}",
                "{'topics': 't', 'tenants': ['']}",
                "{'topics': 't', 'tenant': 'a'}")) {
            assertThat(api.post("consumers/b/grant", wide).statusCode())
                    .as(wide)
                    .isEqualTo(400);
        }

        assertThat(Http.json(api.post("erasure", "{'tenant': 'acme', 'reason': 'left'}"))
                        .getInt("events"))
                .isEqualTo(2);
        assertThat(new FeedReader(site, "", acme).page())
                .singleElement()
                .satisfies(tombstone -> assertThat(Arrays.asList(
                                tombstone.getId(),
                                tombstone.getExtension("erased"),
                                tombstone.getSubject(),
                                tombstone.getData()))
                        .containsExactly(own, true, null, null));
    }

    @Test
    void waitingReadersHoldNoThreadAndARevokedOneGetsNothing() throws Exception {
        String token = grant("all", "{'topics': '*'}");
        String revoked = grant("revoked", "{'topics': 't'}");
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        Function<String, CompletableFuture<HttpResponse<String>>> poll = secret -> client.sendAsync(
                HttpRequest.newBuilder(URI.create(site.url + "/v1/events?timeout=55000&after=" + start))
                        .headers(bearer(secret))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        // More than the server has threads.
        var waiting = Stream.generate(() -> poll.apply(token)).limit(300).toList();
        var cutOff = poll.apply(revoked);
        eventually(() -> assertThat(api.items("consumers", "readAt")).doesNotContain("null"));
        api.act("consumers/revoked/revoke", "");
        assertThat(waiting).noneMatch(CompletableFuture::isDone);

        site.publish("t", null, "k", "1");
        for (var answer : waiting) {
            assertThat(data(FeedReader.parse(answer.get()))).containsExactly("1");
        }
        assertThat(cutOff.get().statusCode()).isEqualTo(401);
        assertThat(site.log()).doesNotContain(token);
    }

    @Test
    @Tag("slow")
    void theManualsConsumerRebuildsTheStockWithoutTheBrokerAndHandsOver() throws Exception {
        String manual = Files.readString(Scratch.CHECKOUT.resolve("docs/feed.md"));
        var script = new ProcessBuilder(
                        "sh", "-c", manual.substring(manual.indexOf("set -eu")).split("```")[0])
                .directory(Scratch.folder("consumer").toFile())
                .redirectErrorStream(true);
        script.environment().putAll(Map.of("OUTBOX", site.url, "TOKEN", grant("stock", "{'topics': 'payments'}")));
        Callable<String> rebuild =
                () -> new String(script.start().getInputStream().readAllBytes(), UTF_8);

        pay(30);
        site.brokerLink.cut();
        var paying = CompletableFuture.runAsync(() -> pay(100));
        while (!paying.isDone()) {
            rebuild.call();
        }
        paying.join();
        awaitLogged(130);
        assertThat(rebuild.call()).isEqualTo("tea 740\n");

        site.copyQueue("payments", "second-stock");
        rebuild.call();
        site.brokerLink.restore();
        pay(20);
        var applied =
                new ArrayList<>(Files.readAllLines(script.directory().toPath().resolve("applied")).stream()
                        .map(line -> line.split("\t")[0])
                        .toList());
        try (var queue = site.receive("second-stock")) {
            eventually(() ->
                    assertThat(queue.events()).extracting(Envelope::position).contains(start + 150));
            assertThat(queue.events()).as("the two overlap").hasSizeGreaterThan(20);
            queue.events().stream()
                    .map(event -> event.id().toString())
                    .filter(id -> !applied.contains(id))
                    .forEach(applied::add);
        }
        assertThat(applied)
                .containsExactlyElementsOf(site.tables.rows("SELECT event_id FROM outbox_log ORDER BY log_position"));
    }

    private void pay(int times) {
        for (int i = 0; i < times; i++) {
            Http.json(Http.post(
                    site.url.replace("/outbox", "/shop/api/payments"),
                    "{\"quantity\": 2}",
                    "Content-Type",
                    "application/json"));
        }
    }

    @Test
    void aTokenWhoseCursorIsFromALostHistoryIsToldAndCanGoOn() {
        String[] bearer = {"Authorization", "Bearer " + grant("restored", "{'topics': '*'}")};
        site.tables.publish("t", "k", 1, 2, 3);
        awaitLogged(3);
        site.tables.update("UPDATE outbox_token SET read_at = now(), trusted_through = ?", start + 1);

        HttpResponse<String> told = Http.get(site.url + "/v1/events?after=" + (start + 2), bearer);

        assertThat(told.statusCode()).isEqualTo(410);
        assertThat(told.body()).contains("restore");
        assertThat(data(FeedReader.parse(Http.get(site.url + "/v1/events?after=" + (start + 1), bearer))))
                .containsExactly("2", "3");
        assertThat(Http.get(site.url + "/v1/events?after=" + (start + 3), bearer)
                        .statusCode())
                .isEqualTo(200);
    }

    @Test
    void aResendUpToTheTimeThatAnEventShowsIncludesIt() throws Exception {
        site.tables.publish("t", "k", 1, 2);
        site.tables.assertDrainedWithoutBlame();
        String shown = site.tables
                .rows(
                        "SELECT to_char(MAX(created_at) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS') || ' UTC' FROM outbox_log")
                .get(0);

        api.post("topics/t/resend", "{'to': '" + shown + "', 'destination': 'queue:copy'}");

        try (var copy = site.receive("copy")) {
            copy.expect(1, 2);
        }
    }
}
