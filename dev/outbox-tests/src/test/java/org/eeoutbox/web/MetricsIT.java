package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MetricsIT {
    private static final String OLDEST = "outbox_oldest_unsent_seconds{topic=\"t\"}";

    private Site site;

    @BeforeEach
    void open() throws Exception {
        site = Site.emptied();
    }

    private String scrape() {
        return Http.get(site.url + "/metrics", Http.login("viewer", Site.PASSWORD))
                .body();
    }

    private double metric(String series) {
        return scrape().lines()
                .filter(line -> line.startsWith(series + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
                .findFirst()
                .orElse(-1);
    }

    @Test
    void theOldestAgeCountsFromCreationSurvivesRetriesIgnoresScheduledEventsAndReturnsToZero() {
        site.brokerLink.cut();
        site.tables.update("""
                INSERT INTO outbox_pending (topic, event_type, payload, created_at, due_at)
                VALUES ('t', 'T', '1', now() - INTERVAL '1 hour', NULL),
                       ('t', 'T', '2', now() - INTERVAL '9 hours', now() + INTERVAL '1 day')""");
        eventually(() -> assertThat(site.tables.rows("SELECT 1 FROM outbox_lane WHERE stalls > 1"))
                .isNotEmpty());
        assertThat(metric("outbox_topic_stalled{topic=\"t\"}")).isOne();
        assertThat(metric(OLDEST)).isBetween(3600.0, 4000.0);
        assertThat(metric("outbox_oldest_waiting_seconds{topic=\"t\"}")).isBetween(3600.0, 4000.0);

        site.brokerLink.restore();
        eventually(() -> assertThat(metric(OLDEST)).isZero());
        assertThat(metric("outbox_topic_stalled{topic=\"t\"}")).isZero();
        assertThat(metric("outbox_sent_total{topic=\"t\"}")).isOne();
        assertThat(metric("outbox_events{state=\"scheduled\",topic=\"t\"}")).isOne();
    }

    @Test
    void aParkedEventIsUnsentButNotWaiting() {
        site.publish("t", null, "k", "{");
        eventually(() -> assertThat(metric(OLDEST)).isGreaterThan(1));
        assertThat(metric("outbox_events{state=\"parked\",topic=\"t\"}")).isOne();
        assertThat(metric("outbox_oldest_waiting_seconds{topic=\"t\"}")).isZero();
    }

    @Test
    void anotherApplicationsRepeatsAndDuplicatesAreCounted() {
        String id = site.publish("t", null, "k", "1");
        eventually(() -> assertThat(metric("outbox_sent_total{topic=\"t\"}")).isOne());
        // As after a crash between the broker's commit and the cursor's.
        site.tables.update(
                "WITH undone AS (DELETE FROM outbox_passed) UPDATE outbox_lane SET cursor_position = 0, sent = 0");
        eventually(() -> assertThat(metric("outbox_repeats_total{topic=\"t\"}")).isOne());

        assertThat(site.shop.run("once counted " + id, "once counted " + id, "once counted " + id))
                .containsExactly("true", "false", "false");
        eventually(() -> assertThat(metric("outbox_inbox_duplicates_total{consumer=\"counted\"}"))
                .isEqualTo(2));
        // Either application's relay may take a batch, and only this one's are timed here.
        eventually(() -> {
            site.publish("t", null, "k", "2");
            assertThat(metric("outbox_send_seconds_count")).isPositive();
        });
    }

    @Test
    void consumersPastTheLimitShareASeriesThatStillShowsAStall() {
        site.tables.update("""
                INSERT INTO outbox_lane (kind, topic, target, owner, stalls, stall_reason, stalled_since)
                SELECT 'CONSUMER', 'z' || n, 'many', '/other', 1, 'down', now() FROM generate_series(1, 600) n""");
        try {
            assertThat(metric("outbox_consumer_stalled{consumer=\"(others)\",topic=\"(others)\"}"))
                    .isOne();
            assertThat(scrape().lines().filter(line -> line.startsWith("outbox_consumer_stalled{")))
                    .hasSize(501);
        } finally {
            site.tables.update("DELETE FROM outbox_lane WHERE target = 'many'");
        }
    }

    @Test
    void missedAndIgnoredEventsAreCountedByTypeAndTypesPastTheLimitShareASeries() {
        site.releases.miss("PaymentRefunded", 3);
        site.releases.passOver("PaymentNoted", 2);
        site.tables.update("""
                INSERT INTO outbox_type (lane_id, event_type, ignored)
                SELECT id, 'T' || n, 1 FROM outbox_lane, generate_series(1, 600) n WHERE target = 'stock'""");

        assertThat(scrape().lines().filter(line -> line.matches("outbox_consumer_(missed|ignored).*")))
                .hasSize(502)
                .contains(
                        "outbox_consumer_missed_events{consumer=\"stock\",topic=\"payments\",type=\"PaymentRefunded\"} 3.0",
                        "outbox_consumer_ignored_total{consumer=\"stock\",topic=\"payments\",type=\"PaymentNoted\"} 2.0",
                        "outbox_consumer_ignored_total{consumer=\"(others)\",topic=\"(others)\",type=\"(others)\"} 101.0");
        assertThat(metric("outbox_trouble{duty=\"types\"}")).isOne();
    }

    @Test
    void aLeftOverDestinationDoesNotMakeItsTopicLookStalledPausedOrLate() {
        site.releases.leaveOver();
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload, created_at) VALUES ('t', 'T', '1', now() - INTERVAL '1 day')");
        eventually(() -> assertThat(metric("outbox_sent_total{topic=\"t\"}")).isOne());

        for (String name : List.of("topic_stalled", "topic_paused", "oldest_waiting_seconds")) {
            assertThat(metric("outbox_" + name + "{topic=\"t\"}")).as(name).isZero();
        }
        assertThat(metric("outbox_trouble{duty=\"lanes\"}")).isOne();
        assertThat(Api.ofAdmin(site).json("status").getString("summary")).isEqualTo("A lane is left over.");
    }

    @Test
    void withoutItsDatabaseANodeStillSaysSo() {
        String[] session = Http.session(site.url, "viewer", Site.PASSWORD);
        site.databaseLink.cut();
        try {
            assertThat(metric("outbox_database_up")).isZero();
            assertThat(metric("outbox_last_tick_age_seconds")).isBetween(0.0, 30.0);
            assertThat(Api.ofAdmin(site).get("status").statusCode()).isEqualTo(503);
            HttpResponse<String> page = Http.get(site.url + "/", session);
            assertThat(page.statusCode()).isEqualTo(503);
            assertThat(page.body()).contains("database failed");
        } finally {
            site.databaseLink.restore();
        }
        steadilyUp();
    }

    /** The pool hands out each dead connection once more. */
    private void steadilyUp() {
        eventually(() -> steadily(
                Duration.ofSeconds(2),
                () -> assertThat(metric("outbox_database_up")).isOne()));
    }

    @Test
    @Tag("slow")
    void promtoolAcceptsTheMetricsAndTheAlertsAndEachAlertHasItsRunbookEntry() throws Exception {
        Path folder = Scratch.CHECKOUT.resolve("server-config/prometheus");
        // A metric is there only while it has a series.
        Api.ofAdmin(site).post("consumers/reports/grant", "{'topics': 't'}");
        site.releases.miss("PaymentRefunded", 1);
        site.releases.passOver("PaymentNoted", 1);
        site.publish("t", null, "k", "1");
        site.tables.update("""
                INSERT INTO outbox_receiver (topic, name, kind, address, owner, backlog, consumers, measured_at)
                VALUES ('in', 'in', 'BROKER', 'queue:in', '/other', NULL, NULL, NULL),
                       ('c', 'c', 'CAPTURE', 'debezium:a.b', '/other', 4096, 1, now())""");
        eventually(() -> assertThat(scrape())
                .contains("outbox_queue_messages{", "outbox_capture_lag_bytes{receiver=\"c\",topic=\"c\"} 4096"));
        String metrics = scrape();
        promtool(metrics, "check", "metrics");
        promtool("", "test", "rules", folder.resolve("alerts-test.yml").toString());

        String rules = Files.readString(folder.resolve("alerts.yml"));
        assertThat(found("outbox_\\w+", rules)).isNotEmpty().allMatch(name -> metrics.contains("# TYPE " + name + " "));
        for (String alert : found("(?<=alert: )\\w+", rules)) {
            assertThat(rules).contains("runbook.md#" + alert.toLowerCase());
            assertThat(Files.readString(Scratch.CHECKOUT.resolve("docs/runbook.md")))
                    .contains("## " + alert + "\n");
            assertThat(Files.readString(folder.resolve("alerts-test.yml")))
                    .contains("runbook.md#" + alert.toLowerCase());
        }
    }

    private static List<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static void promtool(String input, String... arguments) throws Exception {
        Process process = new ProcessBuilder(Stream.concat(Stream.of("promtool"), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        try (var in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
