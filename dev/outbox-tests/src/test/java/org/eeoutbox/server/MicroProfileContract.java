package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.eeoutbox.testing.Waiting.eventually;

import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.launcher.Server;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.TestApp;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** A WAR with {@code outbox-monitoring}, on a server that has MicroProfile Health and Telemetry turned on. */
@Tag("slow")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class MicroProfileContract {
    Host host;
    Collector collector;
    private Proxy databaseLink;

    abstract Server newServer() throws IOException;

    String healthUrl() {
        return host.server.url() + "/health";
    }

    @BeforeAll
    void deploy() throws Exception {
        collector = new Collector();
        databaseLink = new Proxy(Postgres.shared().port());
        Database database =
                Postgres.shared().through(databaseLink, Postgres.shared().newDatabase());
        WebArchive war = TestApp.war().addAsLibraries(Archives.jars("outbox-monitoring-|prometheus-"));
        host = new Host(
                newServer(),
                database,
                Map.of("shop", TestApp.save(war)),
                Map.of(
                        "OTEL_SDK_DISABLED", "false",
                        "OTEL_EXPORTER_OTLP_ENDPOINT", collector.url(),
                        "OTEL_EXPORTER_OTLP_PROTOCOL", "http/protobuf",
                        "OTEL_METRICS_EXPORTER", "none",
                        "OTEL_LOGS_EXPORTER", "none",
                        "OTEL_BSP_SCHEDULE_DELAY", "100"));
    }

    @AfterAll
    void stop() throws Exception {
        host.stop();
        collector.close();
        databaseLink.close();
    }

    private static String newTrace() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    private String publishIn(String trace, String step) {
        var answer = new String[1];
        // The pool may still have connections from before the database's outage.
        eventually(() -> {
            HttpResponse<String> response = Http.post(
                    host.app("/shop").url() + "/script",
                    step,
                    "traceparent",
                    "00-" + trace + "-b7ad6b7169203331-01",
                    "tracestate",
                    "acme=1");
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            answer[0] = response.body();
        });
        return answer[0];
    }

    @Test
    void thePublishAndTheSendAreSpansOfTheRequestsTrace() throws Exception {
        String trace = newTrace();
        String id = publishIn(trace, "publish traced k 1");
        Span publish = collector.span(trace, "publish traced");
        Span send = collector.span(trace, "send traced");
        assertThat(List.of(publish.getKind(), send.getKind()))
                .containsExactly(Span.SpanKind.SPAN_KIND_PRODUCER, Span.SpanKind.SPAN_KIND_CLIENT);
        assertThat(List.of(send.getParentSpanId(), send.getLinks(0).getSpanId()))
                .containsOnly(publish.getSpanId());
        assertThat(send.getAttributesList())
                .map(it -> it.getKey() + "=" + it.getValue().getStringValue())
                .contains(
                        "messaging.system=activemq",
                        "messaging.operation.type=send",
                        "messaging.destination.name=traced",
                        "messaging.message.id=" + id);
        try (var queue = new Receiver(host.brokerUrl, "traced")) {
            queue.await(1);
            assertThat(queue.messages().get(0).getStringProperty("traceparent"))
                    .isEqualTo("00-" + trace + "-"
                            + HexFormat.of().formatHex(publish.getSpanId().toByteArray()) + "-01");
            assertThat(queue.messages().get(0).getStringProperty("tracestate")).isEqualTo("acme=1");
        }
    }

    @Test
    void aHandlerRunsInThePublishersTraceAndWhatItPublishesStaysThere() {
        eventually(() -> assertThatCode(() -> host.app("/shop").sql(LocalHandlers.EFFECTS))
                .doesNotThrowAnyException());
        String trace = newTrace();
        publishIn(trace, "publish ledger k {\"number\":1,\"then\":\"publish\"}");
        eventually(() -> assertThat(collector.spans(trace, "handle ledger")).hasSize(2));
        List<Span> published = collector.spans(trace, "publish ledger");
        List<Span> handled = collector.spans(trace, "handle ledger");
        assertThat(handled).extracting(Span::getKind).containsOnly(Span.SpanKind.SPAN_KIND_CONSUMER);
        assertThat(handled)
                .map(Span::getParentSpanId)
                .isEqualTo(published.stream().map(Span::getSpanId).toList());
        assertThat(published.get(1).getParentSpanId()).isEqualTo(handled.get(0).getSpanId());
    }

    @Test
    void theServersHealthIsReadyOnlyWithTheDatabaseAndLiveWithout() {
        eventually(() -> assertThat(Http.get(healthUrl() + "/ready").body())
                .contains("outbox-ready")
                .doesNotContain("DOWN"));
        databaseLink.cut();
        try {
            assertThat(Http.get(healthUrl() + "/ready").statusCode()).isEqualTo(503);
            assertThat(Http.get(healthUrl() + "/live").body())
                    .contains("outbox-live")
                    .doesNotContain("DOWN");
        } finally {
            databaseLink.restore();
        }
        eventually(
                () -> assertThat(Http.get(healthUrl() + "/ready").statusCode()).isEqualTo(200));
    }
}
