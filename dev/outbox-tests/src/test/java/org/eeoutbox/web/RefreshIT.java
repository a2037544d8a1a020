package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.WaitForSelectorState;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A refresh changes figures and nothing else, and figures that are not current look so. */
@Tag("slow")
class RefreshIT extends ConsoleRig {
    private long parked;

    /** Parks events for a cause of their own, which has this word. */
    private void park(String word, int events) {
        site.tables.update("""
        INSERT INTO outbox_held (log_position, content_position, event_id, lane_id, event_type, size_bytes, unsent_since, state, failed_at, error, cause)
        SELECT n, n, gen_random_uuid(), (SELECT id FROM outbox_lane WHERE topic = 'invoices'), 'T', 1, now(), 'PARKED', now(), ?, ? FROM generate_series(?, ?) n""", word, word, parked + 1, parked + events);
        parked += events;
    }

    private Object askUnder(BoundingBox box) {
        return page.evaluate(
                "([x, y]) => document.elementFromPoint(x, y).dataset.ask",
                List.of(box.x + box.width / 2, box.y + box.height / 2));
    }

    private BoundingBox pointAt(String selector) {
        page.hover(selector);
        return page.locator(selector).boundingBox();
    }

    @Test
    void theDiscardUnderThePointerStaysThatOfItsGroup() {
        for (char letter = 'a'; letter <= 'p'; letter++) {
            park("cause " + letter, 2);
        }
        logIn("operator", "/parked");
        BoundingBox box = pointAt(".cause:has-text('cause m') .danger");
        Object scrolled = page.evaluate("[scrollY, document.querySelector('.causes').scrollTop]");
        assertThat((Integer) ((List<?>) scrolled).get(1)).isPositive();
        park("cause n", 5);
        awaitRefresh();
        expect(".cause:has-text('cause n')", "7 parked");
        assertThat(page.evaluate("[scrollY, document.querySelector('.causes').scrollTop]"))
                .isEqualTo(scrolled);
        assertThat(askUnder(box)).isEqualTo("do=discard&cause=cause+m");

        park("a new one", 9);
        site.tables.update("DELETE FROM outbox_held WHERE cause IN ('cause k', 'cause l')");
        refresh();
        assertThat(askUnder(box)).isEqualTo("do=discard&cause=cause+m");
        page.mouse().down();
        page.mouse().up();
        expect("#confirm", "Discard 2 parked events?", "Cause cause m");
        photograph("discard-group");
        page.keyboard().press("Escape");

        box = pointAt(".cause:has-text('cause j') .danger");
        site.tables.update("DELETE FROM outbox_held WHERE cause = 'cause j'");
        refresh();
        expect(".cause.gone", "cause j");
        assertThat(askUnder(box)).isEqualTo("do=discard&cause=cause+j");
    }

    @Test
    void anIncidentThatComesAndGoesAboveMovesNoButtonFromUnderThePointer() {
        park("one", 1);
        park("two", 1);
        logIn("operator", "/");
        BoundingBox box = pointAt(".cause:has-text('two') .danger");
        site.tables.publish("paymnets", "k", 1);
        expect(".stall", "does not exist");
        assertThat(askUnder(box)).isEqualTo("do=discard&cause=two");
        Api.ofAdmin(site).post("topics/paymnets/discard", "{'reason': 'r'}");
        page.waitForSelector(".stall", new Page.WaitForSelectorOptions().setState(WaitForSelectorState.DETACHED));
        assertThat(askUnder(box)).isEqualTo("do=discard&cause=two");
    }

    @Test
    void aStackTraceKeepsItsScrollItsFocusAndItsSelection() {
        site.parkInvoices(1, 0);
        String id = site.tables.idOf("1").toString();
        logIn("admin", "/event?id=" + id);
        page.click(".attempts summary");
        Locator trace = page.locator("details[open] pre");
        trace.evaluate(
                "pre => { pre.focus(); pre.scrollTop = 150; getSelection().setBaseAndExtent(pre.firstChild, 5, pre.firstChild, 30); }");
        String state = "pre => [pre.scrollTop, pre === document.activeElement, getSelection().toString()]";
        Object before = trace.evaluate(state);
        assertThat(before.toString()).startsWith("[150, true, lang.");
        Api.ofAdmin(site).act("parked/" + id + "/replay", "");
        eventually(() -> assertThat(page.locator(".attempts details").count()).isEqualTo(2));
        assertThat(trace.evaluate(state)).isEqualTo(before);
    }

    @Test
    void trueStatusTheSentenceFollowsTheBrokerWhileTextIsSelectedAndADialogIsOpen() {
        logIn("operator", "/");
        page.click("tr:has-text('invoices') button");
        page.waitForSelector("#confirm [name=reason]:focus");
        site.brokerLink.cut();
        site.tables.publish("t", "k", 1);
        expect("h1", "Topic t is stalled");
        page.keyboard().press("Escape");
        page.locator(".tiles dt").first().selectText();
        site.brokerLink.restore();
        expect("h1", "All is well");
        assertThat(page.evaluate("getSelection().toString()")).isEqualTo("Waiting");
    }

    private void assertStale(String why) {
        expect("#stale", why, "These figures are from");
        expect("body.stale h1", "health is not known");
        expect(".tiles", "Waiting");
    }

    @Test
    void trueStatusFiguresLookStaleWithoutTheServerOrItsDatabaseOrAnAnswer() {
        logIn("viewer", "/");
        page.context().setOffline(true);
        assertStale("The server does not answer.");
        photograph("stale");
        page.context().setOffline(false);
        expect("body:not(.stale) h1", "All is well");

        site.tables.update("ALTER TABLE outbox_trouble RENAME TO away");
        try {
            assertStale("outbox_trouble");
        } finally {
            site.tables.update("ALTER TABLE away RENAME TO outbox_trouble");
        }
        expect("body:not(.stale) h1", "All is well");

        page.route("**/outbox/", neverAnswered -> {});
        assertStale("Waiting for the server.");
    }

    @Test
    void anOpenPageLosesAPayloadThatSomeoneElseErases() {
        String id = site.publish("t", null, "ann@example.com", "{ private");
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/event?id=" + id);
        press("Replace");
        page.fill("[name=payload]", "private too");
        page.locator("#payload pre").selectText();
        Api.ofAdmin(site).post("erasure", "{'key': 'ann@example.com', 'reason': 'r'}");
        expect("#content", "have been erased");
        assertThat(page.content() + page.evaluate("JSON.stringify(history.state)"))
                .doesNotContain("private", "ann@");
    }

    @Test
    void aFoldedPayloadStaysAsItIsWhileItsEventMovesOnAndReplaceFollowsIt() {
        String id = site.tables
                .rows(
                        "INSERT INTO outbox_pending (topic, event_type, event_key, payload, due_at) VALUES ('invoices', 'T', '7', '{\"a\": [123]}', now() + interval '1 hour') RETURNING event_id")
                .get(0);
        logIn("admin", "/event?id=" + id);
        press("Fold");
        press("Send now");
        confirm("Send 1 scheduled event now?", "");
        expect("#state", "parked");
        assertThat(page.innerText("#payload .json")).doesNotContain("123");
        press("Replace");
        page.waitForSelector("[name=payload]:focus");
        page.fill("[name=payload]", "1");
        page.click("#save");
        expect("#confirm", "destination queue:invoices");
    }
}
