package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class HistoryConsoleIT extends ConsoleRig {
    @Test
    void aTokenIsShownOnceAndRevoked() {
        site.tables.publish("t", "k", 1);
        eventually(() -> assertThat(site.tables.number("SELECT COUNT(*) FROM outbox_log"))
                .isOne());
        logIn("admin", "/consumers");
        page.fill("#grant [name=name]", " Stock ");
        page.fill("#grant [name=topics]", "t, u");
        press("Make token");
        expect(".consumers", "stock t, u all 0 none not yet");
        expect("#token", "The token of stock");
        site.tables.publish("t", "k", 2);
        expect(".consumers", "stock t, u all 1");
        photograph("consumers");
        press("Copy");
        page.locator("#find").press("Control+v");
        var reader = new FeedReader(site, "", FeedReader.bearer(page.inputValue("#find")));
        assertThat(reader.page()).hasSize(2);
        reader.page();
        expect(".consumers", "all 0 none");
        page.reload();
        assertThat(page.content()).doesNotContain("eeo_");

        press("Revoke");
        confirm("Revoke the token of stock?", "");
        expect("#live", "No consumer has a token");
        assertThat(reader.fetch().statusCode()).isEqualTo(401);
    }

    @Test
    void aRangeIsResentCancelledAndErased() throws Exception {
        site.tables.publish("t", "ann@example.com", 1, 2);
        String other = site.publish("t", null, "k", "3");
        eventually(
                () -> assertThat(site.tables.number("SELECT COALESCE(SUM(sent), 0) FROM outbox_lane WHERE topic = 't'"))
                        .isEqualTo(3));
        logIn("admin", "/history");
        for (String destination : List.of("copy", "paymnets")) {
            page.fill("#resend [name=topic]", "t");
            page.fill("#resend [name=from]", "2020-01-01 00:00");
            page.fill("#resend [name=destination]", destination);
            press("Resend…");
            confirm("Resend 3 events of t to queue:" + destination + "?", "");
            expect(".resends", "queue:" + destination);
        }
        expect(".resends", "done", "running 0%", "does not exist");
        photograph("history");
        page.setViewportSize(390, 800);
        photograph("history-phone");
        assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(390);
        try (var queue = site.receive("copy")) {
            queue.expect(1, 2, 3);
        }
        press("Cancel");
        confirm("Cancel the resend", "typo");
        expect(".resends", "cancelled");

        page.fill("#erase [name=keys]", " ann@example.com \r\n\r\nnobody");
        press("Erase…");
        confirm("Erase 2 events of t?", "asked by Ann@example.com");
        expect("#confirm .problem", "quotes a key");
        page.fill("#confirm [name=reason]", "request 7");
        page.keyboard().press("Enter");
        expect("#notice", "Erased 2 events.");
        assertThat(page.inputValue("#erase [name=keys]")).isEmpty();
        eventually(() -> assertThat(
                        (page.content() + page.evaluate("JSON.stringify(history.state)")).toLowerCase(Locale.ROOT))
                .doesNotContain("ann@"));

        page.navigate(site.url + "/event?id=" + other);
        press("Erase");
        confirm("Erase 1 event of t?", "request 8");
        expect("#live", "Its content was erased by admin at", "The broker accepted it at", "request 8");
        photograph("erased");
        assertThat(page.locator("#payload").count()).isZero();
        page.navigate(site.url + "/audit");
        expect(".audit", "erase t 2 events request 7", "to queue:paymnets");
    }
}
