package org.eeoutbox.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.PlaywrightException;
import java.io.File;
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

/** The console in Chromium. A script error or a breach of the content security policy fails the test. */
abstract class ConsoleRig {
    private static Playwright playwright;
    private static Browser browser;

    private final List<String> errors = new ArrayList<>();
    Site site;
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
    void openPage() throws Exception {
        site = Site.emptied();
        page = browser.newPage(
                new Browser.NewPageOptions().setViewportSize(1280, 800).setTimezoneId("Asia/Tokyo"));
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

    /** Goes to a page by way of the login form. */
    void logIn(String user, String path) {
        page.navigate(site.url + path);
        page.fill("[name=username]", user);
        page.fill("[name=password]", Site.PASSWORD);
        page.keyboard().press("Enter");
        page.waitForURL(site.url + path);
    }

    void press(String button) {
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

    void awaitRefresh() {
        page.evaluate("document.getElementById('live').dataset.old = 1");
        page.waitForSelector("#live:not([data-old]) > *");
    }

    /** Saves a picture under {@code target/screenshots}, to be looked at. */
    void photograph(String name) {
        page.screenshot(
                new Page.ScreenshotOptions().setFullPage(true).setPath(Path.of("target/screenshots", name + ".png")));
    }
}
