package org.eeoutbox.internal.monitoring;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import jakarta.servlet.ServletContext;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import jakarta.servlet.annotation.WebListener;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.ejb.Started;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.status.Statistics;

/** Maps the servlets under {@code /outbox}, clear of an application's own paths. The console's module sets another prefix. */
@WebListener
public class MonitoringSetup implements ServletContextListener {
    @Inject
    private Started started;

    @Inject
    private TenantLimits limits;

    @Inject
    private Probes probes;

    @Override
    public void contextInitialized(ServletContextEvent event) {
        ServletContext context = event.getServletContext();
        String prefix = requireNonNullElse(context.getInitParameter("org.eeoutbox.monitoring.path"), "/outbox/");
        CompletableFuture<Outbox> outbox = started.outbox();
        context.addServlet("outbox-live", new HealthServlet(probes::isLive)).addMapping(prefix + "health/live");
        context.addServlet("outbox-ready", new HealthServlet(probes::isReady)).addMapping(prefix + "health/ready");
        context.addServlet("outbox-metrics", new MetricsServlet(outbox.thenApply(this::parts)))
                .addMapping(prefix + "metrics");
        context.declareRoles(Stream.of(Role.values()).map(Role::containerName).toArray(String[]::new));
    }

    private MetricsServlet.Parts parts(Outbox outbox) {
        var metrics = new Metrics(
                new Statistics(outbox.database()), outbox.status(), new Tokens(outbox.database()), outbox.scheduler());
        outbox.onBatchSent(metrics::batchSent);
        return new MetricsServlet.Parts(metrics, outbox.passwords(), limits);
    }
}
