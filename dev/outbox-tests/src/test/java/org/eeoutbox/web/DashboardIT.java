package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.StringReader;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the Grafana dashboard's queries on a real Prometheus, which scrapes one node as if it were two. */
@Tag("slow")
class DashboardIT {
    private static final String CONFIG = """
            scrape_configs:
              - job_name: outbox
                scrape_interval: 1s
                metrics_path: /outbox/metrics
                basic_auth: {username: viewer, password: %s}
                static_configs: [{targets: ["127.0.0.1:%2$s", "localhost:%2$s"]}]
            """;

    private final int port = Scratch.port();

    private List<Double> query(String expression) {
        String filled = expression.replace("$job", ".+").replace("$topic", ".+").replace("$__rate_interval", "1m");
        return Http.json(Http.get(
                        "http://127.0.0.1:" + port + "/api/v1/query?query=" + URLEncoder.encode(filled, UTF_8)))
                .getJsonObject("data")
                .getJsonArray("result")
                .stream()
                .map(series -> Double.valueOf(
                        series.asJsonObject().getJsonArray("value").getString(1)))
                .toList();
    }

    @Test
    void eachQueryHasValuesAndNoEventIsCountedOnceForEachNode() throws Exception {
        Site site = Site.emptied();
        Path folder = Scratch.folder("prometheus");
        Files.writeString(
                folder.resolve("prometheus.yml"),
                CONFIG.formatted(Site.PASSWORD, URI.create(site.url).getPort()));
        JsonObject dashboard = Json.createReader(new StringReader(
                        Files.readString(Scratch.CHECKOUT.resolve("server-config/prometheus/grafana-dashboard.json"))))
                .readObject();
        var queries = new LinkedHashMap<String, String>();
        for (JsonObject panel : dashboard.getJsonArray("panels").getValuesAs(JsonObject.class)) {
            panel.getOrDefault("targets", JsonValue.EMPTY_JSON_ARRAY)
                    .asJsonArray()
                    .forEach(target -> queries.put(target.asJsonObject().getString("expr"), panel.getString("title")));
        }
        dashboard.getJsonObject("templating").getJsonArray("list").stream()
                .skip(1)
                .map(variable -> variable.asJsonObject().getString("query"))
                .forEach(variable -> queries.put(
                        variable.replaceFirst("label_values\\((.*), (\\w+)\\)", "count by ($2) ($1)"), variable));
        // A metric is there only while it has a series.
        Api.ofAdmin(site).post("consumers/reports/grant", "{'topics': 't'}");
        site.tables.update(
                "INSERT INTO outbox_receiver (topic, name, kind, address, owner, received, stalls, stall_reason, stalled_since) VALUES ('in', 'in', 'BROKER', 'queue:in', '/other', 5, 1, 'down', now())");
        site.releases.miss("PaymentRefunded", 1);
        site.releases.passOver("PaymentNoted", 1);
        site.publish("t", null, "bad", "{");
        var prometheus = new Daemon(
                folder.resolve("prometheus.log"),
                Map.of(),
                List.of(
                        "prometheus",
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=data",
                        "--web.listen-address=127.0.0.1:" + port));
        try {
            prometheus.await("Server is ready");
            assertThat(queries)
                    .hasSizeGreaterThan(15)
                    .allSatisfy((expression, title) -> eventually(() -> {
                        site.publish("t", null, "k", "1");
                        assertThat(query(expression))
                                .as(expression)
                                .isNotEmpty()
                                .noneMatch(value -> value.isNaN());
                    }));
            eventually(() -> assertThat(query("count(outbox_database_up)")).containsExactly(2.0));
            for (String title : List.of("Parked", "Stalled", "Missed")) {
                String expression = queries.keySet().stream()
                        .filter(it -> queries.get(it).equals(title))
                        .findAny()
                        .orElseThrow();
                eventually(() -> assertThat(query(expression)).as(title).containsExactly(1.0));
            }
        } finally {
            prometheus.kill();
        }
    }
}
