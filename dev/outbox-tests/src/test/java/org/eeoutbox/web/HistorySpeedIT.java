package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.retention.Retention;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Prints what the feed and retention cost on a large log. A measurement: it fails only if an answer is wrong. */
@Tag("measure")
class HistorySpeedIT {
    private Site site;
    private String[] login;

    @Test
    @Timeout(value = 60, unit = TimeUnit.MINUTES)
    void atOneAndTenMillionEvents() throws Exception {
        System.setProperty("site.options", "-Xmx256m");
        site = Site.emptied();
        login = FeedReader.bearer(Http.json(Api.ofAdmin(site).post("consumers/all/grant", "{'topics': '*'}"))
                .getString("token"));
        for (int size : List.of(1_000_000, 10_000_000)) {
            fill(size);
            long start = System.nanoTime();
            long events = 0;
            var reader = new FeedReader(site, "limit=1000&after=" + (size - 1_000_000), login);
            do {
                events += reader.fetch().body().lines().count();
            } while (!reader.isUpToDate());
            assertThat(events).isEqualTo(1_000_000);
            System.out.printf(
                    "%,d in the log: one reader gets %,.0f events a second%n",
                    size, events * 1e9 / (System.nanoTime() - start));
            for (String query : List.of(
                    "after=" + size / 2,
                    "after=" + size / 2 + "&topic=topic-3",
                    "after=0&topic=rare&limit=10",
                    "after=" + size / 2 + "&tenant=tenant-7",
                    "after=0&type=none",
                    "from=" + Instant.parse("2020-01-01T00:00:00Z").plusSeconds(size / 2))) {
                System.out.printf("  %-40s %6.1f ms%n", query, median(query));
            }
        }
        purgeAMillion();
    }

    private double median(String query) {
        return DoubleStream.generate(() -> {
                    long start = System.nanoTime();
                    assertThat(new FeedReader(site, query, login).fetch().statusCode())
                            .isEqualTo(200);
                    return (System.nanoTime() - start) / 1e6;
                })
                .limit(100)
                .skip(49)
                .sorted()
                .toArray()[25];
    }

    /** Straight into the log, as events that have been sent. */
    private void fill(int size) {
        long head = site.tables.number("SELECT last_position FROM outbox_head");
        site.tables.update("""
                WITH head AS (UPDATE outbox_head SET last_position = ?)
                INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, tenant, source, content_type,
                                        payload, size_bytes, created_at, unsent_since, logged_at)
                SELECT n, CAST(lpad(to_hex(n), 32, '0') AS UUID), CASE n % 100000 WHEN 0 THEN 'rare' ELSE 'topic-' || n % 20 END,
                       'T', 'k' || n % 1000, 'tenant-' || n % 50, '/', 'application/json', to_json(repeat('x', 510)), 512, t, t, t
                  FROM generate_series(? + 1, ?) n, to_timestamp(1577836800 + n) t""", size, head, size);
        site.tables.update("VACUUM ANALYZE outbox_log");
        site.tables.update("CHECKPOINT");
    }

    private void purgeAMillion() throws Exception {
        site.tables.update(
                "INSERT INTO outbox_lane (kind, topic, target, transport, cursor_position) SELECT DISTINCT 'DESTINATION', topic, 'queue:' || topic, 'default', 10000000 FROM outbox_log WHERE log_position <= 100000");
        var settings = new HistorySettings(
                Duration.between(Instant.ofEpochSecond(1577836800 + 1_000_000), Instant.now()), null, null, null);
        long start = System.nanoTime();
        var sweeps = CompletableFuture.allOf(Stream.generate(() -> new Retention(
                        Store.attach(site.tables.pool()).database(), settings, new Troubles(), new Memory()))
                .limit(2)
                .map(node -> CompletableFuture.runAsync(node::run, task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new));
        long writes = 0;
        long slowest = 0;
        for (; !sweeps.isDone(); writes++) {
            long before = System.nanoTime();
            site.tables.publish("t", "k", writes);
            slowest = Math.max(slowest, System.nanoTime() - before);
            assertThat(
                            site.tables.rows(
                                    "SELECT query FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND wait_event <> 'extend'"))
                    .isEmpty();
            Thread.sleep(5);
        }
        System.out.printf(
                "Two nodes removed a million events in %.1f s, beside %,d writes. The slowest took %.1f ms%n",
                (System.nanoTime() - start) / 1e9, writes, slowest / 1e6);
        assertThat(site.tables.number("SELECT MIN(log_position) FROM outbox_log"))
                .isBetween(1_000_000L, 1_000_100L);
    }
}
