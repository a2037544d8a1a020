package org.eeoutbox.internal.web.console;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Traffic;

/** Chart.js configurations. They hold times and numbers only, never anyone's text. */
final class Charts {
    private static final DateTimeFormatter LABEL =
            DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT).withZone(ZoneOffset.UTC);
    // Greys that suit the light and the dark page.
    private static final String CHART = """
            {"type": "%s", "data": %s, "options": {
              "animation": false, "maintainAspectRatio": false, "locale": "en", "color": "#7b8696",
              "interaction": {"mode": "index", "intersect": false},
              "elements": {"point": {"radius": 0}, "line": {"borderWidth": 2}},
              "plugins": {"legend": {"position": "bottom", "labels": {"boxWidth": 10, "boxHeight": 10}}},
              "scales": {
                "x": {"grid": {"display": false}, "ticks": {"maxTicksLimit": 6, "maxRotation": 0, "color": "#7b8696"}},
                "y": {"min": 0, "suggestedMax": 4, "grid": {"color": "#7b869630"},
                      "ticks": {"precision": 0, "maxTicksLimit": 5, "color": "#7b8696"}}}}}""";

    private Charts() {}

    static String throughput(Traffic traffic) {
        return chart(
                "bar",
                traffic,
                series(
                        traffic,
                        "Sent or applied per " + Words.duration(traffic.stepSeconds()),
                        "#2f9e6b",
                        Traffic.Point::sent));
    }

    static String backlog(Traffic traffic) {
        return chart(
                "line",
                traffic,
                series(traffic, "Waiting", "#3b7ddd", Traffic.Point::waiting),
                series(traffic, "Retrying, held and parked", "#dc4a4a", Traffic.Point::stuck));
    }

    private static String chart(String type, Traffic traffic, JsonObject... series) {
        JsonObject data = Json.createObjectBuilder()
                .add(
                        "labels",
                        Json.createArrayBuilder(traffic.points().stream()
                                .map(point -> LABEL.format(point.at()))
                                .toList()))
                .add("datasets", Json.createArrayBuilder(List.of(series)))
                .build();
        return CHART.formatted(type, data);
    }

    private static JsonObject series(
            Traffic traffic, String label, String colour, Function<Traffic.Point, Long> value) {
        return Json.createObjectBuilder()
                .add("label", label)
                .add("borderColor", colour)
                .add("backgroundColor", colour)
                .add(
                        "data",
                        Json.createArrayBuilder(
                                traffic.points().stream().map(value).toList()))
                .build();
    }
}
