package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Prints how long pages take on a large outbox. A measurement: it fails only if a page does. */
@Tag("measure")
class ResponseTimesIT {
    private static final int WARM_UP = 30;
    private static final int ROUNDS = 20;

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void withAMillionSentAndFiftyThousandParked() throws Exception {
        System.setProperty("site.options", "-Xmx512m");
        Site site = Site.emptied();
        fill(site);
        String[] session = Http.session(site.url, "admin", Site.PASSWORD);
        String parked = site.tables
                .rows("SELECT event_id FROM outbox_held WHERE state = 'PARKED' LIMIT 1")
                .get(0);
        String sent = site.tables
                .rows("SELECT event_id FROM outbox_log WHERE topic = 'topic-3' LIMIT 1")
                .get(0);
        long last = site.tables.number("SELECT MAX(log_position) - 40 FROM outbox_held WHERE state = 'PARKED'");
        var millis = new LinkedHashMap<String, List<Long>>();
        for (int round = -WARM_UP; round < ROUNDS; round++) {
            for (String path : List.of(
                    "",
                    "?range=day",
                    "parked",
                    "parked?after=" + last,
                    "parked?tenant=tenant-7",
                    "parked?key=p49999",
                    "event?id=" + parked,
                    "event?id=" + sent,
                    "search?q=k5",
                    "search?q=" + sent,
                    "audit",
                    "audit?operator=nobody",
                    "audit?event=" + parked,
                    "audit?tenant=tenant-7&from=2020-01-01",
                    "search?q=" + sent.substring(0, 8),
                    "search?q=%22NOBODY%22",
                    "scheduled",
                    "consumers",
                    "history",
                    "manual",
                    "metrics",
                    "v1/status",
                    "v1/parked",
                    "v1/parked/causes")) {
                long start = System.nanoTime();
                assertThat(Http.get(site.url + "/" + path, session).statusCode())
                        .as(path)
                        .isEqualTo(200);
                millis.computeIfAbsent(path, key -> new ArrayList<>()).add((System.nanoTime() - start) / 1_000_000);
            }
        }
        System.out.printf("%-60s %8s %8s%n", "ms", "median", "slowest");
        millis.forEach((path, all) -> {
            List<Long> timed = all.stream().skip(WARM_UP).sorted().toList();
            System.out.printf("%-60s %8d %8d%n", "/" + path, timed.get(ROUNDS / 2), timed.get(ROUNDS - 1));
        });
    }

    /** Everything goes through the relay and the broker, which drops what it has accepted. */
    private static void fill(Site site) {
        for (int topic = 0; topic < 20; topic++) {
            site.expireAtOnce("topic-" + topic);
        }
        for (int part = 0; part < 10; part++) {
            site.tables.update("""
                    INSERT INTO outbox_pending (topic, event_type, event_key, tenant, payload)
                    SELECT 'topic-' || n % 20, 'T', 'k' || n % 1000, 'tenant-' || n % 50, to_json(repeat('x', 510))
                      FROM generate_series(1, 100000) n""");
            awaitDrained(site);
        }
        site.tables.update("""
                INSERT INTO outbox_pending (topic, event_type, event_key, tenant, payload, headers)
                SELECT 'topic-' || n % 20, 'T', 'p' || n % 50000, 'tenant-' || n % 50, '{' || repeat(' ', 511),
                       CASE n % 3 WHEN 0 THEN '{"a.b": 1}' WHEN 1 THEN '[]' END
                  FROM generate_series(1, 75000) n ORDER BY n""");
        site.awaitHeld("HELD", 25_000);
        Api.ofAdmin(site).post("parked/replay", "{'all': true}");
        site.awaitHeld("PARKED", 50_000);
    }

    private static void awaitDrained(Site site) {
        Api api = Api.ofAdmin(site);
        eventually(() -> {
            Thread.sleep(1000);
            assertThat(api.json("status").getInt("waiting")).isZero();
        });
    }
}
