package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** A page in Chromium. A script error or a breach of the content security policy fails the test. */
abstract class BrowserRig {
    private static Playwright playwright;
    private static Browser browser;

    private final List<String> errors = new ArrayList<>();

    Page page;

    @BeforeAll
    static void launch() {
        Path chromium = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError("Chromium is not on the PATH"));
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(chromium)
                        .setArgs(List.of("--disable-gpu", "--disable-quic")));
    }

    @AfterAll
    static void quit() {
        playwright.close();
    }

    @BeforeEach
    void openPage() {
        errors.clear();

        page = browser.newContext(new Browser.NewContextOptions()
                        .setViewportSize(1280, 800)
                        .setTimezoneId("Asia/Tokyo"))
                .newPage();
        page.setDefaultTimeout(1000 * Long.getLong("wait.seconds", 90));
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                errors.add(message.text());
            }
        });
    }

    @AfterEach
    void closePage() {
        page.context().close();
        assertThat(errors).isEmpty();
    }

    void press(String button) {
        // A button does nothing until the page's script has run.
        page.waitForLoadState();
        page.locator("main button:visible:text-is('" + button + "')").first().click();
    }

    /** Answers the dialog, which must say this. */
    void confirm(String question, String reason) {
        page.waitForSelector("#confirm [name=reason]:focus");
        expect("#confirm", question);
        page.keyboard().type(reason);
        page.keyboard().press("Enter");
    }

    void expect(String selector, String... texts) {
        eventually(() -> assertThat(textOf(selector).replaceAll("\\s+", " ")).contains(texts));
    }

    private String textOf(String selector) {
        try {
            return String.join(" ", page.locator(selector).allInnerTexts());
        } catch (PlaywrightException whileThePageChanges) {
            throw new AssertionError(whileThePageChanges);
        }
    }

    /** Waits for the page's own next refresh. */
    void awaitRefresh() {
        page.evaluate("new Promise(done => document.addEventListener('refreshed', () => done(), {once: true}))");
    }

    /** Has it refreshed now. */
    void refresh() {
        page.evaluate("import('./static/refresh.js').then(module => module.refresh())");
    }

    /** Saves a picture under {@code target/screenshots}, to be looked at, and has axe-core check what is on it. */
    void photograph(String name) {
        page.screenshot(new Page.ScreenshotOptions()
                .setFullPage(page.locator("dialog[open]").count() == 0)
                .setPath(Path.of("target/screenshots", name + ".png")));
        try (InputStream axe = BrowserRig.class.getResourceAsStream("/axe.min.js")) {
            page.evaluate("() => { if (!window.axe) { " + new String(axe.readAllBytes(), UTF_8) + "\n} }");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        assertThat(
                        (List<?>)
                                page.evaluate(
                                        "axe.run({preload: false}).then(found => found.violations.map(rule => `${rule.id}: ${rule.nodes[0].html} ${rule.nodes[0].failureSummary}`))"))
                .as("what axe-core finds in " + name)
                .isEmpty();
    }
}
