package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.microsoft.playwright.Mouse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is shown is what is acted on, and it is said in the same numbers. */
@Tag("slow")
class AsShownIT extends ConsoleRig {
    @Test
    void ticksAndButtonsAgreeAfterBackAndStayInReachOfALongList() {
        site.parkInvoices(50, 0);
        logIn("operator", "/parked");
        page.locator("[name=id]").nth(1).check();
        page.locator("[name=id]").nth(47).check();
        page.locator("table.parked th a").last().click();
        page.waitForURL("**/event?*");
        Api.ofAdmin(site).act("parked/" + site.tables.idOf("1") + "/discard", "{'reason': 'r'}");
        page.goBack();
        expect(".bulk", "2 selected", "Discard selected");
        page.locator("[name=id]").last().scrollIntoViewIfNeeded();
        assertThat(page.locator("text=Discard selected").boundingBox().y).isBetween(0.0, 100.0);
        press("Discard selected");
        expect("#confirm", "with the key 2", "with the key 48");
        Api.ofAdmin(site).act("parked/" + site.tables.idOf("2") + "/discard", "{'reason': 'r'}");
        confirm("Discard 2 parked events?", "junk");
        expect("#notice", "Discarded 1 event. The other 1 was dealt with meanwhile.");
        expect(".bulk", "Discard all 47");
    }

    @Test
    void everyFilterInForceIsShownAndNamedInTheDialog() {
        site.parkInvoices(5, 0);
        site.publish("t", null, "k", "{");
        site.awaitHeld("PARKED", 6);
        logIn("operator", "/parked");
        page.click(".cause >> text=has no tax number");
        page.fill(".filter [name=topic]", "“t”,\u00A0");
        page.keyboard().press("Enter");
        expect("#live", "No parked event matches");
        expect("#chips", "cause", "has no tax number", "topic t");
        photograph("filtered");
        page.click("[aria-label='Remove the filter topic']");
        press("Discard all 5");
        expect("#confirm", "Discard 5 parked events?", "Topic invoices", "has no tax number");
    }

    @Test
    void aPausedTopicsCountsAddUp() {
        site.parkInvoices(1, 1);
        Api api = Api.ofAdmin(site);
        api.act("topics/invoices/pause", "");
        site.tables.publish("invoices", "other", 7, 8, 9);
        eventually(() ->
                assertThat(api.json("topics/invoices/waiting").getInt("events")).isEqualTo(3));
        logIn("operator", "/parked");
        press("Replay");
        confirm("until it is resumed", "");
        expect("#notice", "Replayed 1 event.");
        page.navigate(site.url + "/");
        expect(".pause", "4 waiting", "1 held");
        press("Discard waiting");
        expect("#confirm", "Leaves 1 waiting event that an operator has replayed", "Leaves 1 parked, retrying or held");
        confirm("Discard 3 waiting events of invoices?", "junk");
        expect("#notice", "Discarded 3 events.");
        expect("h1", "paused, with 1 event waiting");
    }

    @Test
    void oneEventIsResentFromItsPageAndAnEmptyRangeIsRefused() throws Exception {
        String first = site.publish("t", null, "k", "1");
        site.publish("u", null, "k", "2");
        site.publish("t", null, "k", "3");
        try (var queue = site.receive("t")) {
            queue.expect(1, 3);
            logIn("admin", "/event?id=" + first);
            press("Resend");
            page.keyboard().press("Enter");
            confirm("Resend 1 event of t to queue:t?", "they lost it");
            expect(".audit", "resend", "they lost it");
            assertThat(queue.await(3))
                    .extracting(event -> event.payload().text())
                    .containsExactly("1", "3", "1");
        }
        String between = site.tables
                .rows("SELECT log_position FROM outbox_log WHERE topic = 'u'")
                .get(0);
        page.navigate(site.url + "/history");
        Map.of("topic", "t", "from", between, "to", between, "destination", "copy")
                .forEach((name, value) -> page.fill("#resend [name=" + name + "]", value));
        press("Resend…");
        expect("#resend .problem", "Nothing of t can be resent");
    }

    @Test
    void scheduledEventsAreSentNowOrCancelled() throws Exception {
        site.schedule("acme", "a", "1");
        String second = site.schedule(null, "b", "2");
        site.schedule(null, "c", "3");
        logIn("operator", "/");
        page.click("td[data-label=Scheduled] a");
        expect("table.scheduled", "in 59 min");
        photograph("scheduled");
        press("Send now");
        confirm("Reminder with the key a", "");
        expect("#notice", "Released 1 event.");
        try (var queue = site.receive("t")) {
            queue.expect(1);
        }
        page.check("#all");
        press("Cancel selected");
        confirm("Cancel 2 scheduled events?", "not needed");
        expect("#notice", "Cancelled 2 events.");
        page.navigate(site.url + "/event?id=" + second);
        expect("#problem", "was cancelled by operator");
        photograph("cancelled");
    }

    @Test
    void aMalformedTopicHasTheRightLinks() {
        site.publish("pay", null, "k", "{");
        for (String topic : List.of(" pay", "pay ", "a&b=c #", "")) {
            site.publish(topic, null, "k", "1");
        }
        site.awaitHeld("PARKED", 5);
        logIn("operator", "/");
        List<?> links = (List<?>) page.locator(".parking .affected a").evaluateAll("all => all.map(link => link.href)");
        assertThat(links).hasSize(5);
        for (Object link : links) {
            page.navigate(link.toString());
            expect(".heading h2", "1 event with");
            page.click("table.parked th a");
            expect(".answer", "It stays parked");
            press("Discard");
            confirm("Discard 1 parked event?", "junk");
            expect("#state", "discarded");
        }
    }

    @Test
    void jsonIsFoldedAndIndentedWithEveryValueAsItWasSpelt() {
        String payload = "\n{\"a\":1.50,\"a\":[1e3,12345678901234567890,{}],\"2\":\"\\u00e9 ],\"}";
        logIn("reader", "/event?id=" + site.publish("t", null, "k", payload));
        expect("#payload .json", "{ \"a\": 1.50, \"a\": [ 1e3, 12345678901234567890, {} ], \"2\": \"\\u00e9 ],\" }");
        press("Fold");
        refresh();
        assertThat(page.innerText("#payload .json")).contains("1.50").doesNotContain("1e3");
        photograph("folded");
        press("As stored");
        assertThat(page.locator("#payload pre:visible").textContent()).isEqualTo(payload);
    }

    @Test
    void lastTuesdaysActionsAreFoundByTheDayInTheViewersZone() {
        String id = site.publish("t", "acme", "k", "{");
        site.awaitHeld("PARKED", 1);
        Api.ofAdmin(site).act("parked/" + id + "/discard", "{'reason': 'late on Monday in UTC'}");
        site.tables.update("UPDATE outbox_audit SET acted_at = '2026-12-28 23:30:00Z'");
        logIn("viewer", "/audit");
        expect(".audit", "2026-12-28 23:30:00 UTC");
        page.click("text=Show them in Asia/Tokyo");
        expect("footer", "Times are in Asia/Tokyo");
        expect(".audit", "2026-12-29 08:30:00 UTC+09:00");
        Map.of("from", "29 Dec 2026", "to", "2026-12-29", "tenant", "acme ", "event", site.url + "/event?id=" + id)
                .forEach((name, value) -> page.fill(".filter [name=" + name + "]", value));
        press("Filter");
        expect("#live", "to 2026-12-29 23:59:59 UTC+09:00", "event " + id, "late on Monday");
        page.click("text=Show them in UTC");
        expect("#live", "from 2026-12-28 15:00:00 UTC", "late on Monday");
    }

    @Test
    void aDoubleClickPaysOnceAndWhatTheShopShowsFindsIt() {
        long before = site.tables.number("SELECT COUNT(*) FROM shop_payment");
        page.navigate(site.shop.url() + "/");
        page.click("button[value=pay]");
        expect("#result", "Captured payment");
        // The second click of the two, when the first has been answered already.
        page.mouse().down(new Mouse.DownOptions().setClickCount(2));
        page.mouse().up(new Mouse.UpOptions().setClickCount(2));
        page.waitForResponse(answer -> answer.request().method().equals("GET"), () -> {});
        String shown = page.innerText("#result").replace("Captured payment ", "");
        logIn("viewer", "/");
        page.fill("#find", "\"" + shown.toUpperCase(Locale.ROOT) + "\",\u00A0");
        page.keyboard().press("Enter");
        expect("#live", "these are the closest", "PaymentCaptured");
        assertThat(site.tables.number("SELECT COUNT(*) FROM shop_payment")).isEqualTo(before + 1);
    }
}
