package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.concurrent.TimeUnit;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The site's heap is 256 MB, for the console and the shop together. */
@Tag("slow")
class ScaleIT {
    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void largeBacklogsAndTheLargestFeedPageFitASmallHeap() throws Exception {
        Site site = Site.emptied();
        site.drop("sink");
        site.tables.publishRange("sink", 1, 500_000, 1000);
        long small = 500_000;
        awaitSent(site, small);
        long head = site.tables.number("SELECT last_position FROM outbox_head");
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload) SELECT 'sink', 'T', to_json(repeat('x', 1 << 20)) FROM generate_series(1, 500)");
        awaitSent(site, small + 500);
        site.tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('largest', 'T', repeat('x', 16 << 20))");
        site.awaitHeld("PARKED", 1);

        String[] login = Http.login("admin", Site.PASSWORD);
        assertThat(new FeedReader(site, "limit=1000&after=" + head, login).page())
                .hasSize(1);
        assertThat(new FeedReader(site, "limit=1000&topic=largest&after=" + head, login)
                        .fetch()
                        .body()
                        .length())
                .isGreaterThan(16 << 20);
        assertThat(site.log()).doesNotContain("OutOfMemoryError");
    }

    /** Waits for progress, so that a slow machine only takes longer. */
    private static void awaitSent(Site site, long events) {
        String query = "SELECT COALESCE(SUM(sent), 0) FROM outbox_lane WHERE topic = 'sink'";
        for (long sent = site.tables.number(query); sent < events; sent = site.tables.number(query)) {
            long before = sent;
            eventually(() -> assertThat(site.tables.number(query)).isGreaterThan(before));
        }
    }
}
