package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import jakarta.json.JsonObject;
import java.net.URLEncoder;
import java.util.List;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ConsoleIT extends ConsoleRig {

    @Test
    void everyonesTextShowsAsTextAlsoAfterARefresh() {
        String html = "<img src=x id=injected>]]>\"'#{1+1}";
        String id = site.tables
                .rows("""
                INSERT INTO outbox_pending (topic, event_type, event_key, tenant, source, headers, payload)
                VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING event_id""", html, html, html + "\f\u0001", html, html, html, "</textarea>" + html)
                .get(0);
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/event?id=" + id);
        expect("#payload", "</textarea>" + html);
        expect("#headers", html);
        press("Replay");
        confirm("Replay 1 parked event?", html);
        expect(".audit", html);
        site.awaitHeld("PARKED", 1);
        for (String path : List.of(
                "/event?id=" + id,
                "/",
                "/parked?topic=" + URLEncoder.encode(html, UTF_8),
                "/search?q=" + id,
                "/audit")) {
            page.navigate(site.url + path);
            refresh();
            expect("#live", html);
            assertThat(page.locator("#injected").count()).as(path).isZero();
        }
    }

    @Test
    void aRefreshLeavesSelectionAndFocusAloneAndTheKeyboardIsEnough() {
        site.parkInvoices(60, 1);
        logIn("operator", "/parked");
        photograph("parked");
        page.locator("[name=id]").first().focus();
        awaitRefresh();
        page.keyboard().press("Space");
        page.locator("[name=id]").nth(2).press("Space");
        site.publish("t", null, "k", "{");
        site.awaitHeld("PARKED", 61);
        refresh();
        expect(".heading h2", "61 events");
        assertThat(page.locator("[name=id]:checked").count()).isEqualTo(2);

        page.locator("text=Discard selected").press("Enter");
        page.waitForSelector("#confirm [name=reason]:focus");
        page.keyboard().press("Escape");
        page.waitForSelector("button:text('Discard selected'):focus");
        page.keyboard().press("Enter");
        expect("#confirm", "breaks the key's order");
        confirm("Discard 2 parked events?", "test data");
        expect("#notice", "Discarded 2 events.");
        assertThat(site.tables.rows(
                        "SELECT event_key FROM outbox_audit JOIN outbox_log USING (log_position) ORDER BY id"))
                .containsExactly("1", "3");

        page.click("text=Next page");
        expect(".pager", "First page");
        page.fill(".filter [name=key]", "k ");
        page.fill(".filter [name=from]", "2020-01-01");
        page.press(".filter [name=key]", "Enter");
        expect(".heading h2", "1 event with");
    }

    @Test
    void aPayloadIsReplacedAsItWasTyped() throws Exception {
        String id = site.publish("t", null, "k", "\n{\n  \"é\": 1.50,\n}");
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/event?id=" + id);
        press("Replace");
        page.click("#save");
        expect("#replace .problem", "Nothing has been changed");
        page.fill("[name=payload]", page.inputValue("[name=payload]") + "}");
        page.click("#save");
        confirm("Replace 1 parked event?", "a stray comma");
        expect("#confirm .problem", "not valid JSON");
        page.keyboard().press("Escape");
        page.fill("[name=payload]", page.inputValue("[name=payload]").replace(",\n}}", "\n}"));
        awaitRefresh();
        page.click("#save");
        page.waitForSelector("#confirm [name=reason]:focus");
        assertThat(page.locator("#confirm :is(del, ins)").evaluateAll("all => all.map(one => one.outerHTML)"))
                .isEqualTo(List.of("<del>,</del>"));
        photograph("replace");
        confirm("The original stays in the log", "");
        expect("#notice", "Replaced 1 event.");
        expect("#state", "sent");
        try (var queue = site.receive("t")) {
            queue.expect("\n{\n  \"é\": 1.50\n}");
        }
    }

    @Test
    void replacingOneWordChangesNothingElse() throws Exception {
        String payload = "{\r\n  \"name\": \"Ann\u00A0Lee\",\n  \"paid\": ture\r\n}";
        String id = site.publish("t", null, "k", payload);
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/event?id=" + id);
        press("Replace");

        page.fill("[name=payload]", page.inputValue("[name=payload]").replace("ture", "true"));
        page.click("#save");
        confirm("⟦U+00A0⟧", "a typo");
        expect("#notice", "Replaced 1 event.");

        try (var queue = site.receive("t")) {
            queue.expect(payload.replace("ture", "true"));
        }
    }

    @Test
    void aFormThatWasOpenedBeforeAnotherCorrectionIsRefused() {
        String id = site.publish("invoices", null, "7", "1");
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/event?id=" + id);
        press("Replace");
        Api.ofAdmin(site).act("parked/" + id + "/replace", "{'payload': '2', 'reason': 'first'}");
        eventually(() -> assertThat(site.tables.number("SELECT COUNT(*) FROM outbox_attempt"))
                .isEqualTo(2));

        page.fill("[name=headers]", "{\"region\": \"eu\"}");

        page.click("#save");

        expect("#replace .problem", "has been corrected since you opened it");
        assertThat(site.tables.rows("SELECT payload FROM outbox_log ORDER BY log_position"))
                .containsExactly("1", "2");

        page.reload();
        page.click("#save");
        confirm("Headers", "second");
        expect("#notice", "Replaced 1 event.");
        eventually(() -> assertThat(site.tables.rows("SELECT payload, headers FROM outbox_log ORDER BY log_position"))
                .last()
                .isEqualTo("2 {\"region\": \"eu\"}"));
    }

    @Test
    void anEditorWhoMayNotReadCanStillReplace() throws Exception {
        String id = site.publish("t", null, "k", "{ private");
        site.awaitHeld("PARKED", 1);
        logIn("editor", "/event?id=" + id);
        press("Replace");
        page.fill("[name=payload]", "2");
        page.click("#save");
        page.waitForSelector("#confirm ins");
        assertThat(page.content()).doesNotContain("private");
        confirm("Replace 1 parked event?", "r");
        expect("#notice", "Replaced 1 event.");
        try (var queue = site.receive("t")) {
            queue.expect(2);
        }
    }

    @Test
    void trueStatusAFailingMoveShowsInTheConsoleTheApiAndTheMetrics() {
        site.tables.update("ALTER TABLE outbox_log ADD CONSTRAINT no_room CHECK (FALSE) NOT VALID");
        try {
            site.publish("t", null, "k", "1");
            logIn("viewer", "/");

            expect("h1.failing", "Events are not entering the log");
            expect(".trouble", "no_room");
            photograph("trouble");
            JsonObject status = Api.ofAdmin(site).json("status");
            assertThat(status.getString("health")).isEqualTo("failing");
            assertThat(status.getJsonArray("troubles").getJsonObject(0).getString("duty"))
                    .isEqualTo("move");
            assertThat(Http.get(site.url + "/metrics", Http.login("viewer", Site.PASSWORD))
                            .body())
                    .contains("outbox_trouble{duty=\"move\"} 1", "outbox_trouble{duty=\"retention\"} 0");
        } finally {
            site.tables.update("ALTER TABLE outbox_log DROP CONSTRAINT no_room");
        }
        expect("h1.healthy", "All is well");
    }

    @Test
    void aViewerWhoCallsAnActionAnywayIsRefused() {
        site.parkInvoices(1, 0);
        logIn("viewer", "/parked");
        assertThat(page.locator("[data-ask]").count()).isZero();
        page.evaluate(
                "Object.assign(document.body.appendChild(document.createElement('button')).dataset, {ask: 'do=discard'})");
        page.locator("[data-ask]").dispatchEvent("click");
        confirm("Discard 1 parked event?", "because");
        expect("#confirm .problem", "do not have the role");
        assertThat(site.tables.rows("SELECT state FROM outbox_held")).containsExactly("PARKED");
    }

    @Test
    void anotherSitesFormIsRefused() {
        logIn("admin", "/");
        // The shop under another host name stands for the other site.
        page.navigate(site.url.replace("127.0.0.1", "localhost") + "/../shop/api/payments");
        page.setContent("<form method=post action='" + site.url + "/session/end'><button>Go</button></form>");
        assertThat(page.waitForResponse("**/session/end", () -> page.click("button"))
                        .status())
                .isEqualTo(403);
        page.navigate(site.url + "/");
        expect("h1", "All is well");
    }

    @Test
    void everyPageFitsAPhone() {
        site.parkInvoices(2, 1);
        site.schedule("acme", "k", "1");
        site.tables.publish("paymnets", "k", 1);
        Api.ofAdmin(site).act("topics/t/pause", "{'reason': 'a migration'}");
        page.setViewportSize(360, 740);
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        logIn("admin", "/");
        expect("h1", "stalled");
        for (String path : List.of(
                "",
                "parked",
                "scheduled",
                "consumers",
                "manual",
                "nothing",
                "search?q=1",
                "audit",
                "event?id=" + site.tables.idOf("2"),
                "login")) {
            page.navigate(site.url + "/" + path);
            photograph("phone-" + path.replaceFirst("\\?.*", ""));
            assertThat(page.evaluate("document.documentElement.scrollWidth"))
                    .as(path)
                    .isEqualTo(360);
        }
    }
}
