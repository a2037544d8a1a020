package org.eeoutbox.web.metrics;

import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import jakarta.annotation.PostConstruct;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.operations.Refusal;
import org.eeoutbox.runtime.OutboxRuntime;
import org.eeoutbox.web.Problem;

/** Loaded at start, so that sends are timed before the first scrape. */
@WebServlet(urlPatterns = "/metrics", loadOnStartup = 2)
public class MetricsServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Inject
    private transient OutboxRuntime runtime;

    @Inject
    private transient Inspection inspection;

    private transient Metrics metrics;

    @PostConstruct
    void start() {
        metrics = new Metrics(runtime.outbox());
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            MetricSnapshots snapshots = metrics.collect(inspection);
            response.setContentType(PrometheusTextFormatWriter.CONTENT_TYPE);
            PrometheusTextFormatWriter.create().write(response.getOutputStream(), snapshots);
        } catch (Refusal e) {
            Problem.of(e).send(response);
        }
    }
}
