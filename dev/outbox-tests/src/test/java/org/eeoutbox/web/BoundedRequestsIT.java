package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The site's heap is 256 MB, for the console and the shop together. */
class BoundedRequestsIT {
    private static final String[] ADMIN = Http.login("admin", Site.PASSWORD);

    private Site site;
    private Api api;

    @BeforeEach
    void open() throws Exception {
        site = Site.emptied();
        api = Api.ofAdmin(site);
    }

    /** Announces a body and never sends it, so an answer shows that it was not read. */
    private String answerToHeaders(String[] login, String path, long length) throws IOException {
        URI url = URI.create(site.url + path);
        try (var socket = new Socket(url.getHost(), url.getPort())) {
            socket.setSoTimeout(20_000);
            socket.getOutputStream()
                    .write(
                            "POST %s HTTP/1.1\r\nHost: localhost\r\n%sContent-Type: application/json\r\nContent-Length: %s\r\n\r\n"
                                    .formatted(
                                            url.getRawPath(),
                                            login == null ? "" : String.join(": ", login) + "\r\n",
                                            length)
                                    .getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }

    @Test
    void theRoleAndTheLengthAreCheckedBeforeABodyIsRead() throws IOException {
        for (String call : api.contract().calls().stream()
                .filter(call -> call.startsWith("POST"))
                .toList()) {
            String path = "/v1/" + Api.path(call, UUID.randomUUID().toString(), "t");
            assertThat(answerToHeaders(Http.login("viewer", Site.PASSWORD), path, 1000))
                    .as(call)
                    .contains("403");
            assertThat(answerToHeaders(ADMIN, path, 30 << 20)).as(call).contains("413");
        }
        assertThat(answerToHeaders(Http.session(site.url, "viewer", Site.PASSWORD), "/parked", 30 << 20))
                .contains("413");
        assertThat(answerToHeaders(null, "/session/start", 1 << 20)).contains("413");
    }

    @Test
    void aBodyOfManySmallValuesIsRefused() {
        assertThat(api.post("parked/replay", "{'id': [" + "0,".repeat(900_000) + "0]}")
                        .body())
                .contains("more than 10,000 names and values");
    }

    @Test
    @Tag("slow")
    void manyReadersAndWritersOfTheLargestEventsAreServedOrToldToTryAgain() throws Exception {
        long head = site.tables.number("SELECT last_position FROM outbox_head");
        String payload = "\"€" + "x".repeat(4_000_000) + "\"";
        String id = site.publish("t", null, "k", payload);
        String parked = site.publish("u", null, "k", "{" + payload);
        site.awaitHeld("PARKED", 1);
        site.drop("sink");
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload) SELECT 'sink', 'T', ? FROM generate_series(1, 30)",
                payload);
        String correction = "{\"reason\": \"r\", \"payload\": \"" + "y".repeat(8_300_000) + "\"}";
        String[] session = Http.session(site.url, "admin", Site.PASSWORD);
        List<Supplier<HttpResponse<String>>> calls = List.of(
                () -> Http.get(site.url + "/v1/events?topic=t&after=" + head, ADMIN),
                () -> Http.get(site.url + "/v1/events/" + id + "/content", ADMIN),
                () -> Http.get(site.url + "/v1/events/" + id + "/payload", ADMIN),
                () -> Http.get(site.url + "/event?id=" + id, session),
                () -> Http.get(site.url + "/v1/events?topic=t&after=" + head, ADMIN));
        ExecutorService clients = Executors.newCachedThreadPool();
        List<Future<Integer>> answers = IntStream.range(0, 200)
                .mapToObj(n -> clients.submit(() -> n % 40 == 0
                        ? statusOfCorrection(parked, correction)
                        : calls.get(n % calls.size()).get().statusCode()))
                .toList();
        clients.shutdown();

        var statuses = new TreeMap<Integer, Integer>();
        for (Future<Integer> answer : answers) {
            statuses.merge(answer.get(), 1, Integer::sum);
        }
        System.out.println("Answers to 200 large requests at once: " + statuses);
        assertThat(statuses.keySet()).contains(200).isSubsetOf(200, 400, 503);
        site.tables.awaitCounts(0, 0, 1);
        assertThat(site.log()).doesNotContain("OutOfMemoryError");
        assertThat(api.post("parked/" + parked + "/replace", correction).body()).contains("limit");
        assertThat(api.get("events?topic=t&after=" + head).body()).contains(payload);
    }

    private int statusOfCorrection(String id, String body) {
        try {
            return api.post("parked/" + id + "/replace", body).statusCode();
        } catch (UncheckedIOException refusedWhileSending) {
            return 503;
        }
    }

    @Test
    void theMetricsOfManyTopicsHaveABoundAndStillAddUp() {
        site.tables.update(
                "INSERT INTO outbox_lane (kind, topic, target, transport, sent) SELECT 'DESTINATION', 'many' || n, 'queue:many' || n, 'default', 1 FROM generate_series(1, 5000) n");
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, due_at) SELECT topic, 'T', now() + INTERVAL '1 day' FROM outbox_lane WHERE sent = 1");

        List<String> lines =
                Http.get(site.url + "/metrics", ADMIN).body().lines().toList();

        assertThat(lines.size()).isLessThan(6000);
        for (String series : List.of("outbox_sent_total{", "outbox_events{state=\"scheduled\"")) {
            assertThat(lines.stream()
                            .filter(line -> line.startsWith(series))
                            .mapToDouble(line -> Double.parseDouble(line.replaceFirst(".* ", "")))
                            .sum())
                    .as(series)
                    .isEqualTo(5000);
        }
    }
}
