package org.eeoutbox.internal.web.console;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Traffic;

/** Data for Chart.js. It holds times and numbers only, never anyone's text. */
final class Charts {
    private static final DateTimeFormatter LABEL = DateTimeFormatter.ofPattern("HH:mm", Locale.ROOT);

    private Charts() {}

    static String throughput(Traffic traffic, ZoneId zone) {
        return chart(
                traffic,
                zone,
                series(
                        traffic,
                        "Sent or applied per " + Words.duration(traffic.stepSeconds()),
                        "#2f9e6b",
                        Traffic.Point::sent));
    }

    static String backlog(Traffic traffic, ZoneId zone) {
        return chart(
                traffic,
                zone,
                series(traffic, "Waiting", "#3b7ddd", Traffic.Point::waiting),
                series(traffic, "Retrying, held and parked", "#dc4a4a", Traffic.Point::stuck));
    }

    private static String chart(Traffic traffic, ZoneId zone, JsonObject... series) {
        return Json.createObjectBuilder()
                .add(
                        "labels",
                        Json.createArrayBuilder(traffic.points().stream()
                                .map(point -> LABEL.format(point.at().atZone(zone)))
                                .toList()))
                .add("datasets", Json.createArrayBuilder(List.of(series)))
                .build()
                .toString();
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
