package org.eeoutbox.web;

import org.junit.jupiter.api.BeforeEach;

/** The shared site's console in Chromium. */
abstract class ConsoleRig extends BrowserRig {
    Site site;

    @BeforeEach
    void emptySite() throws Exception {
        site = Site.emptied();
    }

    /** Goes to a page by way of the login form. */
    void logIn(String user, String path) {
        page.navigate(site.url + path);
        page.fill("[name=username]", user);
        page.fill("[name=password]", Site.PASSWORD);
        page.keyboard().press("Enter");
        page.waitForURL(site.url + path);
    }
}
