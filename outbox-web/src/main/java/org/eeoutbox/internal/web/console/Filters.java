package org.eeoutbox.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.eeoutbox.internal.web.Times;
import org.jspecify.annotations.Nullable;

/** A list's filter as it was understood, for showing it, and for the page's links and actions. */
public final class Filters {
    private final ZoneId zone;
    private final List<Part> parts = new ArrayList<>();

    private record Part(String name, String value, String shown) {}

    /** One part of the filter, and the query of all the others. */
    public record Chip(String name, String value, String without) {}

    Filters(ZoneId zone) {
        this.zone = zone;
    }

    Filters add(String name, @Nullable Object value) {
        if (value != null) {
            parts.add(new Part(
                    name, value.toString(), value instanceof Instant time ? Times.show(time, zone) : value.toString()));
        }
        return this;
    }

    public List<Chip> getChips() {
        return parts.stream()
                .map(part -> new Chip(part.name(), part.shown(), query(other -> !other.equals(part))))
                .toList();
    }

    public String getQuery() {
        return query(part -> true);
    }

    /** With this in the place of any other of its name. */
    public String with(String name, String value) {
        String others = query(part -> !part.name().equals(name));
        return others + (others.isEmpty() ? "" : "&") + name + "=" + URLEncoder.encode(value, UTF_8);
    }

    private String query(Predicate<Part> kept) {
        return parts.stream()
                .filter(kept)
                .map(part -> part.name() + "=" + URLEncoder.encode(part.value(), UTF_8))
                .collect(Collectors.joining("&"));
    }
}
