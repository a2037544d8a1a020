package org.eeoutbox.internal.web.access;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.internal.web.Problem;

/** Refuses a change that another site's page asks for, and tells browsers how little they may do with an answer. */
@WebFilter(value = "/*", asyncSupported = true)
public class BrowserGuard extends HttpFilter {
    /** The header of the requests that the console's script makes. No form, and no other site's script, can set it. */
    public static final String SCRIPT = "Outbox-Script";

    private static final long serialVersionUID = 1L;
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
    private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD", "OPTIONS");

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("X-Frame-Options", "DENY");
        response.setHeader("Referrer-Policy", "same-origin");
        String path = request.getServletPath();
        response.setHeader(
                "Cache-Control", path.startsWith("/static/") || path.startsWith("/webjars/") ? "no-cache" : "no-store");
        response.setHeader("Content-Security-Policy", POLICY);
        if (SAFE_METHODS.contains(request.getMethod()) || isOwn(request)) {
            chain.doFilter(request, response);
        } else {
            new Problem(403, "The request comes from another site's page").send(response);
        }
    }

    // Browsers send Sec-Fetch-Site over TLS and to localhost, and Origin with any POST. A page can set neither, nor
    // X-Forwarded-Host. A request without them is a program's, which has no ambient login to abuse.
    public static boolean isOwn(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return site.equals("same-origin") || site.equals("none");
        }
        String origin = request.getHeader("Origin");
        return origin == null
                || Stream.of("Host", "X-Forwarded-Host")
                        .map(request::getHeader)
                        .anyMatch(origin.replaceFirst("^https?://", "")::equalsIgnoreCase);
    }
}
