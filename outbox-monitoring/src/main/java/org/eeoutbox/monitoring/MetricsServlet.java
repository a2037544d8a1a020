package org.eeoutbox.monitoring;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.eeoutbox.access.Passwords;
import org.eeoutbox.config.Role;
import org.eeoutbox.runtime.Outbox;

/**
 * Serves the metrics to a caller with one of our roles or, since a scraper cannot follow an application's login form, to a
 * user in the outbox's settings.
 */
final class MetricsServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    private final transient CompletableFuture<Outbox> started;
    private final transient CompletableFuture<Metrics> metrics;

    MetricsServlet(CompletableFuture<Outbox> started) {
        this.started = started;
        metrics = started.thenApply(Metrics::new);
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!metrics.isDone()) {
            refuse(response, HttpServletResponse.SC_SERVICE_UNAVAILABLE, "The outbox has not started");
            return;
        }
        Outbox outbox = started.join();
        String caller = request.getRemoteUser();
        if (Stream.of(Role.values()).map(Role::containerName).noneMatch(request::isUserInRole)) {
            Passwords.Result login =
                    outbox.passwords().checkBasic(request.getHeader("Authorization"), request.getRemoteAddr());
            if (!(login instanceof Passwords.Accepted accepted)) {
                response.setHeader("WWW-Authenticate", Passwords.CHALLENGE);
                refuse(
                        response,
                        login instanceof Passwords.Braked ? 429 : HttpServletResponse.SC_UNAUTHORIZED,
                        "Log in as a user with the role outbox-viewer");
                return;
            }
            caller = accepted.user().name();
        }
        if (outbox.settings().tenantsOf(caller).isPresent()) {
            refuse(
                    response,
                    HttpServletResponse.SC_FORBIDDEN,
                    "The metrics concern all tenants, and you are limited to some");
            return;
        }
        response.setContentType(PrometheusTextFormatWriter.CONTENT_TYPE);
        PrometheusTextFormatWriter.create()
                .write(response.getOutputStream(), metrics.join().collect());
    }

    private static void refuse(HttpServletResponse response, int status, String reason) throws IOException {
        response.setStatus(status);
        response.setContentType("text/plain");
        response.getWriter().println(reason);
    }
}
