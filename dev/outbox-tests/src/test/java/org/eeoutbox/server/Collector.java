package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.trace.v1.Span;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPInputStream;
import org.eeoutbox.testing.Scratch;

/** Takes what a server's OpenTelemetry SDK exports by OTLP. */
final class Collector implements AutoCloseable {
    private final HttpServer http =
            HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), Scratch.port()), 0);
    private final List<Span> spans = new CopyOnWriteArrayList<>();

    Collector() throws IOException {
        http.createContext("/", exchange -> {
            try (exchange) {
                if (exchange.getRequestURI().getPath().endsWith("traces")) {
                    InputStream body = exchange.getRequestBody();
                    ExportTraceServiceRequest.parseFrom(
                                    exchange.getRequestHeaders().containsKey("Content-Encoding")
                                            ? new GZIPInputStream(body)
                                            : body)
                            .getResourceSpansList()
                            .forEach(resource ->
                                    resource.getScopeSpansList().forEach(scope -> spans.addAll(scope.getSpansList())));
                }
                exchange.sendResponseHeaders(200, -1);
            }
        });
        http.start();
    }

    String url() {
        return "http://127.0.0.1:" + http.getAddress().getPort();
    }

    /** In the order of their starts. */
    List<Span> spans(String trace, String name) {
        return spans.stream()
                .filter(span -> span.getName().equals(name)
                        && HexFormat.of()
                                .formatHex(span.getTraceId().toByteArray())
                                .equals(trace))
                .sorted(Comparator.comparingLong(Span::getStartTimeUnixNano))
                .toList();
    }

    Span span(String trace, String name) {
        eventually(() -> assertThat(spans(trace, name))
                .as("%s among %s", name, spans.stream().map(Span::getName).toList())
                .isNotEmpty());
        return spans(trace, name).get(0);
    }

    @Override
    public void close() {
        http.stop(0);
    }
}
