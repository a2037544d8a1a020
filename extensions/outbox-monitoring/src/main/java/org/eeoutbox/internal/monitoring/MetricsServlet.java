package org.eeoutbox.internal.monitoring;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.eeoutbox.internal.access.Passwords;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.ejb.TenantLimits;

/**
 * Serves the metrics to a caller with one of our roles or, since a scraper cannot follow an application's login form, to a
 * user in the outbox's settings.
 */
final class MetricsServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    private final transient CompletableFuture<Parts> started;

    record Parts(Metrics metrics, Passwords passwords, TenantLimits limits) {}

    MetricsServlet(CompletableFuture<Parts> started) {
        this.started = started;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!started.isDone()) {
            refuse(response, HttpServletResponse.SC_SERVICE_UNAVAILABLE, "The outbox has not started");
            return;
        }
        Parts parts = started.join();
        String caller = request.getRemoteUser();
        if (Stream.of(Role.values()).map(Role::containerName).noneMatch(request::isUserInRole)) {
            Passwords.Result login =
                    parts.passwords().checkBasic(request.getHeader("Authorization"), request.getRemoteAddr());
            if (!(login instanceof Passwords.Accepted accepted)) {
                response.setHeader("WWW-Authenticate", Passwords.CHALLENGE);
                refuse(
                        response,
                        login instanceof Passwords.Throttled ? 429 : HttpServletResponse.SC_UNAUTHORIZED,
                        "Log in as a user with the role outbox-viewer");
                return;
            }
            caller = accepted.user().name();
        }
        if (parts.limits().of(caller).isLimited()) {
            refuse(
                    response,
                    HttpServletResponse.SC_FORBIDDEN,
                    "The metrics concern all tenants, and you are limited to some");
            return;
        }
        response.setContentType(PrometheusTextFormatWriter.CONTENT_TYPE);
        PrometheusTextFormatWriter.create()
                .write(response.getOutputStream(), parts.metrics().collect());
    }

    private static void refuse(HttpServletResponse response, int status, String reason) throws IOException {
        response.setStatus(status);
        response.setContentType("text/plain");
        response.getWriter().println(reason);
    }
}
