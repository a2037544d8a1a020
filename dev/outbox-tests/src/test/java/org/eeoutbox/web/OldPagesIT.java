package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Page;
import java.util.Map;
import org.eeoutbox.testing.Http;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No page depends on how old it is, and nothing that was typed is lost. */
@Tag("slow")
class OldPagesIT extends ConsoleRig {
    @Test
    void theFirstOfManyTabsStillActs() {
        site.parkInvoices(1, 0);
        logIn("operator", "/parked");
        for (int tab = 0; tab < 20; tab++) {
            try (Page other = page.context().newPage()) {
                other.navigate(site.url + "/audit");
            }
        }
        press("Discard");
        confirm("Discard 1 parked event?", "junk");
        expect("#notice", "Discarded 1 event.");
    }

    private void logInAgain(String password) {
        page.waitForSelector("#login [name=password]:focus");
        page.keyboard().type(password + "\n");
    }

    @Test
    void aReasonOutlastsARestartOfTheNodeAndTheLoginAfterIt() throws Exception {
        site.parkInvoices(1, 0);
        logIn("operator", "/parked");
        press("Discard");
        page.fill("#confirm [name=reason]", "typed before lunch");
        site.restart(() -> {
            page.keyboard().press("Enter");
            expect("#confirm .problem", "The server did not answer");
        });
        page.keyboard().press("Enter");
        logInAgain("wrong");
        expect("#login .problem", "password is wrong");
        photograph("login-again");
        logInAgain(Site.PASSWORD);
        expect("#notice", "Discarded 1 event.");
        assertThat(site.tables.rows("SELECT operator, reason FROM outbox_audit"))
                .containsExactly("operator typed before lunch");
    }

    @Test
    void aCorrectionAndItsReasonOutlastBackAndAReload() {
        String id = site.publish("t", null, "k", "{");
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/event?id=" + id);
        press("Replace");
        page.fill("[name=payload]", "{\"half\": ");
        page.click("#save");
        page.fill("#confirm [name=reason]", "my reason");
        page.keyboard().press("Escape");
        page.click("nav >> text=Audit");
        page.waitForURL("**/audit");
        page.goBack();
        expect("#editor:visible", "Show the difference");
        page.reload();
        page.click("#save");
        expect("#confirm ins", "half");
        assertThat(page.inputValue("#confirm [name=reason]")).isEqualTo("my reason");
    }

    @Test
    void anExportUsesTheSessionAndABrowserIsNeverAskedForBasic() {
        site.parkInvoices(1, 0);
        logIn("viewer", "/parked");
        page.context().clearCookies();
        expect("#stale", "Your session has ended.");
        Download file = page.waitForDownload(() -> {
            page.click("text=Export CSV");
            logInAgain(Site.PASSWORD);
        });
        assertThat(file.path()).content().hasLineCount(2);

        page.click("text=Log out");
        page.waitForURL("**/login");
        // As from a browser that has kept a Basic login.
        page.setExtraHTTPHeaders(Map.of("Authorization", Http.login("viewer", Site.PASSWORD)[1]));
        page.navigate(site.url + "/v1/parked.csv");
        assertThat(page.url()).endsWith("/login?next=%2Fv1%2Fparked.csv");
    }
}
