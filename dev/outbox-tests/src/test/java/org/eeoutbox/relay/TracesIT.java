package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import org.junit.jupiter.api.Test;

class TracesIT extends RelayRig {
    private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-0";

    @Test
    void aRefusedSendIsAnErrorWithoutItsTextAndOnlySampledEventsHaveSpans() {
        // Other tests in this JVM run Debezium alone, which sets one.
        GlobalOpenTelemetry.resetForTest();
        node("retry.attempts=1");
        // The application sets its SDK after the outbox has started.
        var exported = InMemorySpanExporter.create();
        closeLater(GlobalOpenTelemetry::resetForTest);
        OpenTelemetrySdk.builder()
                .setTracerProvider(SdkTracerProvider.builder()
                        .addSpanProcessor(SimpleSpanProcessor.create(exported))
                        .build())
                .buildAndRegisterGlobal();
        refusedKeys.add("personal");
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload, traceparent) VALUES ('t', 'T', 'personal', '1', ?), ('t', 'T', 'a', '2', ?), ('t', 'T', 'b', '3', NULL)",
                TRACE + "1",
                TRACE + "0");
        tables.awaitCounts(0, 0, 1);
        assertThat(exported.getFinishedSpanItems()).isNotEmpty().allSatisfy(span -> {
            assertThat(span.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
            assertThat(span.toString())
                    .contains("error.type", tables.idOf("1").toString())
                    .doesNotContain("personal", "refused by policy");
        });
    }
}
