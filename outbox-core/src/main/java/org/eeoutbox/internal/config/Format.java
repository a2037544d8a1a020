package org.eeoutbox.internal.config;

import java.util.Locale;
import java.util.stream.Stream;

/** How a message looks to its consumers. */
public enum Format {
    CLOUDEVENTS,
    DEBEZIUM,
    TRAM;

    public static Format parse(String value) {
        return Stream.of(values())
                .filter(format -> format.label().equalsIgnoreCase(value.strip()))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException("write cloudevents, debezium or tram"));
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
