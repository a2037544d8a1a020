package org.eeoutbox.team;

import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** An application's own SDK, on a server that has none. */
@ApplicationScoped
public class OwnTelemetry {
    private static final InMemorySpanExporter EXPORTED = InMemorySpanExporter.create();

    @Produces
    @ApplicationScoped
    public OpenTelemetry telemetry() {
        return OpenTelemetrySdk.builder()
                .setTracerProvider(SdkTracerProvider.builder()
                        .addSpanProcessor(SimpleSpanProcessor.create(EXPORTED))
                        .build())
                .build();
    }

    @WebServlet("/spans")
    public static class Spans extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            for (var span : EXPORTED.getFinishedSpanItems()) {
                response.getWriter()
                        .println(span.getName() + " "
                                + span.getParentSpanContext().isValid());
            }
        }
    }
}
