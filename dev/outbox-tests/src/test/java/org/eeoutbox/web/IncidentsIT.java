package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import java.util.ArrayList;
import org.eeoutbox.Envelope;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Incidents, worked through the browser alone. */
@Tag("slow")
class IncidentsIT extends ConsoleRig {

    @Test
    void theBrokerIsDown() throws Exception {
        logIn("operator", "/");
        expect("h1", "All is well");
        site.brokerLink.cut();
        site.tables.publishRange("t", 1, 1200, 10);
        expect("h1", "Topic t is stalled, with 1,200 events waiting");
        expect(".stall", "nothing is lost", "Since", "Next attempt");
        photograph("stalled");
        page.click(".stall .advice a");
        expect(".manual :target", "OutboxTopicStalled");
        photograph("runbook");
        page.click("text=finish the move >> nth=0");
        expect(".manual :target", "One broker for all nodes");

        page.keyboard().press("/");
        page.keyboard().type("7 \n");
        page.locator(".timeline a").first().click();
        expect(".answer", "Not sent yet. Its topic is stalled");
        page.click("text=Overview");
        press("Retry now");
        expect("#notice", "Trying t again");
        site.brokerLink.restore();
        expect("h1", "All is well: everything");
        expect(".charts", "1,200 events sent");
        try (var queue = site.receive("t")) {
            queue.expectRange(1200);
        }
    }

    @Test
    void tenThousandAreParkedForOneCause() throws Exception {
        site.parkInvoices(10_000, 500);
        site.publish("t", "acme", "k", "{");
        site.awaitHeld("PARKED", 10_001);
        logIn("operator", "/");
        expect("h1", "10,001 events are parked, with 500 more held behind.");
        photograph("overview");
        page.click("text=has no tax number");
        expect(".heading h2", "10,000 events");
        site.giveTaxNumbers(10_000);

        // The third step is held back, so that the progress can be seen and stopped.
        var steps = new ArrayList<Route>();
        press("Replay group");
        page.waitForSelector("#confirm [name=reason]:focus");
        page.route("**/act", route -> {
            steps.add(route);
            if (steps.size() != 3) {
                route.resume();
            }
        });
        confirm("Replay 10,000 parked events?", "numbers imported");
        expect("#confirm", "2,000 of 10,000 done");
        photograph("progress");
        page.click("#confirm >> text=Stop");
        page.waitForCondition(() -> steps.size() == 3);
        steps.get(2).resume();
        expect("#notice", "Stopped after 3,000 of 10,000");

        press("Replay all 7,000");
        confirm("Replay 7,000 parked events?", "numbers imported");
        expect("#notice", "Replayed 7,000 events.");
        expect(".empty", "No parked event matches");
        try (var queue = site.receive("invoices")) {
            queue.expectRange(10_500);
        }
        page.click("nav >> text=Audit");
        expect(".audit tbody tr:first-child", "operator", "replay", "numbers imported");
        photograph("audit");
        assertThat(page.waitForDownload(() -> page.click("text=Export CSV")).path())
                .content()
                .hasLineCount(10_001);
    }

    @Test
    void oneCustomersKeyIsStuckInTheShop() throws Exception {
        page.navigate(site.shop.url() + "/");
        for (int i = 0; i < 3; i++) {
            page.waitForResponse("**/invoices", () -> page.click("text=Invoice Acme"));
        }
        site.awaitHeld("HELD", 2);
        logIn("admin", "/search?q=acme");
        photograph("search");
        page.locator(".timeline a").first().click();
        page.click("text=Open that event");
        expect(".answer", "2 later events of its key are held");
        page.click(".attempts summary");
        expect("details pre", "AddTaxNumber.convert");
        expect("#payload", "\"cents\": 4200");
        photograph("event");

        String event = page.url();
        page.navigate(site.shop.url() + "/");
        page.waitForResponse(answer -> answer.request().method().equals("PUT"), () -> page.check("#taxed"));
        page.navigate(event);
        press("Replay");
        confirm("The 2 events held behind it will follow", "");
        expect(".answer", "The broker accepted it at", "UTC");

        try (var queue = site.receive("invoices")) {
            assertThat(queue.await(3)).extracting(Envelope::position).isSorted();
        }
    }

    @Test
    void aTopicWasMistyped() {
        site.tables.publish("paymnets", "k", 1, 2, 3);
        logIn("operator", "/");
        expect(".stall", "does not exist", "3 waiting");
        press("Discard waiting");
        confirm("Discard 3 waiting events of paymnets?", "");
        expect("#confirm .problem", "needs a reason");
        confirm("breaks each key's order", "a typo");
        expect("h1", "All is well");
        page.click("tr:has-text('invoices') button");
        confirm("Pause invoices?", "");
        expect("h1", "Topic invoices is paused.");
        expect(".pause", "Paused by operator", "Since", "OutboxTopicLeftPaused");
        press("Resume");
        confirm("Resume invoices?", "");
        expect("h1", "All is well");
    }
}
