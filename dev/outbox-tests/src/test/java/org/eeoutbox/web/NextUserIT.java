package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing that a user has seen or typed stays in a tab once another has logged in. */
@Tag("slow")
class NextUserIT extends ConsoleRig {
    @BeforeEach
    void beginACorrectionAsAdmin() {
        String id = site.publish("t", "globex", "k", "{ stored-card");
        site.awaitHeld("PARKED", 1);
        logIn("admin", "/event?id=" + id);
        press("Replace");
        page.fill("[name=payload]", "{\"typed-card\": 1}");
        page.click("#save");
        page.fill("#confirm [name=reason]", "reason-card");
    }

    private static void answer(Page tab, String form, String user) {
        tab.fill(form + " [name=username]", user);
        tab.fill(form + " [name=password]", Site.PASSWORD);
        tab.keyboard().press("Enter");
    }

    private void logInInAnotherTab(String user) {
        try (Page other = page.context().newPage()) {
            other.navigate(site.url + "/login");
            answer(other, "form", user);
            other.waitForSelector("#who");
            other.waitForLoadState();
        }
    }

    private void assertNothingIsLeftFor(String user) {
        expect("#who", user);
        page.waitForLoadState();
        assertThat(
                        page.content()
                                + page.evaluate(
                                        "JSON.stringify([history.state, [...document.querySelectorAll('textarea, input')].map(field => field.value)])"))
                .doesNotContain("stored-card", "typed-card", "reason-card");
    }

    @ParameterizedTest
    @ValueSource(strings = {"viewer", "acme"})
    void afterALoginInAnotherTab(String user) {
        logInInAnotherTab(user);
        assertNothingIsLeftFor(user);
    }

    @Test
    void inATabThatDoesNotRefresh() {
        // The first refresh comes in any tab.
        awaitRefresh();
        page.evaluate("Object.defineProperty(document, 'hidden', {value: true})");
        logInInAnotherTab("viewer");
        assertNothingIsLeftFor("viewer");
    }

    @Test
    void afterALoginInTheDialogWhoseUserDoesNotInheritTheAction() {
        page.keyboard().press("Escape");
        page.navigate(site.url + "/parked");
        press("Discard");
        page.fill("#confirm [name=reason]", "reason-card");
        page.context().clearCookies();
        page.keyboard().press("Enter");
        answer(page, "#login", "operator");
        assertNothingIsLeftFor("operator");
        assertThat(site.tables.rows("SELECT operator FROM outbox_audit")).isEmpty();
    }

    @Test
    void afterGoingBackToAPageOfTheEarlierUser() {
        page.navigate(site.url + "/login");
        answer(page, "form", "viewer");
        page.waitForSelector("#who");
        page.goBack();
        page.goBack();
        assertThat(page.url()).contains("/event");
        assertNothingIsLeftFor("viewer");
    }
}
