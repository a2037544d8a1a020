package org.eeoutbox.internal.web.access;

import jakarta.servlet.http.HttpServletRequest;
import org.eeoutbox.internal.web.feed.FeedServlet;

/** What a request without a login is, which decides how it is asked for one. */
public enum Asking {
    /** It gives its credentials with each call, and is answered 401. */
    PROGRAM,
    /** An open page, whose script tells its user that the session has ended. */
    SCRIPT,
    /** A browser, which is sent to where it can log in. */
    PERSON;

    /** The feed checks a consumer's token itself, and so is open in {@code web.xml}. */
    public static boolean isFeed(HttpServletRequest request) {
        return path(request).equals(FeedServlet.PATH);
    }

    public static Asking of(HttpServletRequest request) {
        // Not a browser, which would keep sending the header after its user has logged out.
        if (isApi(request) && !(reads(request) && isNavigation(request))) {
            return PROGRAM;
        }
        // A page's own files must not start a second login beside the one that its user is at.
        boolean part = path(request).startsWith("/static/") || path(request).startsWith("/webjars/");
        return part || request.getHeader(BrowserGuard.SCRIPT) != null ? SCRIPT : PERSON;
    }

    /** The console links to downloads of the API, but a cookie never changes anything there. */
    public static boolean mayUseSession(HttpServletRequest request) {
        return !isApi(request) || reads(request);
    }

    /** Within the web module. */
    public static String path(HttpServletRequest request) {
        return request.getRequestURI().substring(request.getContextPath().length());
    }

    /** Where to go on after the login. */
    public static String page(HttpServletRequest request) {
        return path(request) + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
    }

    private static boolean isApi(HttpServletRequest request) {
        String path = path(request);
        return path.startsWith("/v1/") || path.equals("/v1") || path.equals("/metrics");
    }

    private static boolean reads(HttpServletRequest request) {
        return request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
    }

    /** Browsers send the first over TLS and to localhost, and the second anywhere. */
    private static boolean isNavigation(HttpServletRequest request) {
        return "navigate".equals(request.getHeader("Sec-Fetch-Mode"))
                || request.getHeader("Upgrade-Insecure-Requests") != null;
    }
}
