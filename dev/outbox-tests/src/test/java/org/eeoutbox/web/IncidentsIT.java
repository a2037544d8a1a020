package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Route;
import java.util.ArrayList;
import java.util.concurrent.CopyOnWriteArrayList;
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

    @Test
    void aReleaseHasDroppedTwoTypesOfWhichOneIsRewoundAndTheOtherDismissed() throws Exception {
        String ignored = site.releases.passOver("PaymentNoted", 4).get(0);
        String missed = site.releases.miss("PaymentRefunded", 3).get(0);
        site.releases.miss("Voided & <gone>", 2);
        logIn("operator", "/");
        expect(
                "h1.degraded",
                "Consumer stock has missed 3 events of the type PaymentRefunded; consumer stock has missed 2 events of the type Voided & <gone>.");
        expect(".miss", "stock of payments: 3 events of the type PaymentRefunded", "Runbook: OutboxEventsMissed");
        expect("table.handlers", "stock of payments missed");
        photograph("missed");

        page.navigate(site.url + "/event?id=" + ignored + "&consumer=stock");
        expect(".answer", "At consumer stock: Not applied. The consumer had no handler for this type");
        page.navigate(site.url + "/event?id=" + missed);
        expect(".answer", "At consumer stock: Not applied. It was passed over while no running node took its type");
        photograph("missed-event");
        page.click("text=Show the type");
        expect("table.types", "PaymentRefunded stock of payments 3 0", "PaymentNoted stock of payments 0 4");
        photograph("types");

        page.click("nav >> text=Overview");
        var applied = new CopyOnWriteArrayList<String>();
        try (var node = site.releases.nodeTaking("PaymentRefunded", applied)) {
            press("Rewind");
            confirm("Rewind 3 missed events of the type PaymentRefunded?", "");
            expect("#notice", "Rewound 3 events.");
            site.tables.awaitCounts(0, 0, 0);
        }
        assertThat(applied).containsExactly("1", "2", "3");
        page.click(".miss:has-text('Voided') .danger");
        confirm("Dismiss 2 missed events of the type Voided & <gone>?", "");
        expect("#confirm .problem", "needs a reason");
        photograph("dismiss");
        confirm("passed over quietly", "no longer sold");
        expect("#notice", "Dismissed 2 events.");
        expect("h1", "All is well", "except for types that a consumer does not take");
        page.navigate(site.url + "/audit?action=dismiss");
        expect(".audit tbody", "operator dismiss payments 2 missed events consumer stock: type Voided & <gone>");
    }

    @Test
    void aReleaseHasMovedATopicAndAReceiverAndEachButtonIsForItsOwnRow() {
        site.releases.leaveOver();
        String id = site.publish("t", null, "k", "1");
        logIn("operator", "/event?id=" + id);
        expect(
                "table.deliveries",
                "queue:t waiting Not sent yet. No running application has this destination",
                "queue:t@default sent");
        site.publish("t", null, "k", "{");
        site.awaitHeld("PARKED", 1);
        page.click("nav >> text=Overview");
        expect("table.topics", "t to queue:t left-over 2", "t to queue:t@default parked");
        expect("tr:has-text('queue:old') .buttons", "Remove");
        assertThat(page.locator(".pause, .stall, tr:has-text('queue:old') :text('Pause')")
                        .count())
                .isZero();
        photograph("left-over");

        page.click("tr:has-text('queue:t@default') a");
        press("Discard all 1");
        confirm("destination queue:t@default", "junk");
        expect("#notice", "Discarded 1 event.");
        page.click("nav >> text=Overview");
        press("Remove");
        confirm("Remove the receiver in of in? From queue:old The outbox", "moved");
        expect("#notice", "Removed the receiver in");
        page.click("table.topics :text-is('Remove')");
        confirm("Remove the destination queue:t of t?", "moved");
        expect("#notice", "and gave up 2 events");
        expect("h1", "All is well");
        page.click("tr:has-text('queue:t@default') button");
        confirm("Pause t?", "");
        expect("table.topics", "t to queue:t@default paused");
        assertThat(site.tables.rows("SELECT address FROM outbox_receiver")).containsExactly("queue:new");
    }
}
