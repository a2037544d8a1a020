package org.eeoutbox.internal.web.access;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the console's own login and OpenID Connect do alike with a browser's session. */
public final class Sessions {
    /** A console that refreshes itself is never idle, so a session also has a greatest age. */
    private static final Duration MAX_AGE = Duration.ofHours(12);

    /** A page of the console or a file of the API, and so never another site. */
    private static final Pattern OWN_PAGE = Pattern.compile("/([a-z]*|v1(/[\\w-]+)++(\\.[a-z]+)?)(\\?[!-~]*)?");

    private static final String FLAGS = Sessions.class.getName();

    private Sessions() {}

    public static Optional<Object> attribute(HttpServletRequest request, String name) {
        return Optional.ofNullable(request.getSession(false))
                .filter(session -> System.currentTimeMillis() - session.getCreationTime() <= MAX_AGE.toMillis())
                .map(session -> session.getAttribute(name));
    }

    public static void end(HttpServletRequest request) {
        Optional.ofNullable(request.getSession(false)).ifPresent(HttpSession::invalidate);
    }

    /** The overview, for anything but one of the console's own pages. */
    public static String ownPage(String next) {
        return OWN_PAGE.matcher(next).matches() ? next : "/";
    }

    /**
     * Payara ignores SameSite in {@code web.xml}. It is not Strict, under which a link in an alert would ask for the password
     * again. The origin that the browser uses tells of HTTPS also behind a proxy that ends TLS.
     */
    public static void hardenCookie(HttpServletRequest request, HttpServletResponse response, @Nullable String origin) {
        boolean https = origin != null && origin.startsWith("https:");
        String flags = "; SameSite=Lax" + (https || request.isSecure() ? "; Secure" : "");
        String cookie = response.getHeader("Set-Cookie");
        if (cookie != null) {
            response.setHeader("Set-Cookie", cookie.replaceAll("(?i);\\s*Secure", "") + flags);
        } else {
            request.getSession().setAttribute(FLAGS, flags);
        }
    }

    /** WildFly and Liberty write the cookie only as they answer, so that gets its flags in the request to which the login redirects. */
    public static void hardenCookieLate(HttpServletRequest request, HttpServletResponse response) {
        HttpSession session = request.getSession();
        if (session.getAttribute(FLAGS) instanceof String flags) {
            session.removeAttribute(FLAGS);
            String name = request.getServletContext().getSessionCookieConfig().getName();
            Stream.of(request.getCookies())
                    .filter(cookie ->
                            cookie.getName().equals(name) && cookie.getValue().contains(session.getId()))
                    .forEach(cookie -> response.addHeader(
                            "Set-Cookie",
                            name + "=" + cookie.getValue() + "; Path=" + request.getContextPath() + "; HttpOnly"
                                    + flags));
        }
    }

    // Not sendRedirect, whose absolute address would be wrong behind a proxy that ends TLS.
    public static void redirect(HttpServletRequest request, HttpServletResponse response, String path)
            throws IOException {
        response.setStatus(HttpServletResponse.SC_SEE_OTHER);
        response.setHeader("Location", request.getContextPath() + path);
        // Or Liberty would take a login's redirect for an error.
        response.flushBuffer();
    }
}
