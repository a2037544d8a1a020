package org.eeoutbox.internal.debezium;

import jakarta.json.JsonException;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.spi.JsonProvider;
import java.io.StringReader;
import java.util.Map;
import java.util.TreeMap;
import org.eeoutbox.OutboxException;

/**
 * Where a capture goes on: at an offset of its connector, less the rows after it that are in the log.
 *
 * <p>The connectors' own offsets within a transaction are not used. On PostgreSQL, the rows of one {@code COPY} share theirs.
 */
record Position(Map<String, Object> offset, long rows) {
    // Each call of Json's own methods searches the class path for it.
    private static final JsonProvider JSON = JsonProvider.provider();

    static Position parse(String text) {
        JsonObject json = read(text);
        return new Position(
                values(json.getJsonObject("offset")), json.getJsonNumber("rows").longValue());
    }

    /** Takes an offset alone, or all of Kafka Connect's answer that holds it. */
    static Map<String, Object> offsetIn(String text, String setting) {
        try {
            JsonObject json = read(text);
            JsonObject entry =
                    json.containsKey("offsets") ? json.getJsonArray("offsets").getJsonObject(0) : json;
            return values(entry.containsKey("offset") ? entry.getJsonObject("offset") : entry);
        } catch (JsonException | ClassCastException | IndexOutOfBoundsException e) {
            throw new OutboxException(setting + " is not the JSON that Kafka Connect gives for a connector's offsets");
        }
    }

    static JsonObject read(String text) {
        try (JsonReader reader = JSON.createReader(new StringReader(text))) {
            return reader.readObject();
        }
    }

    private static Map<String, Object> values(JsonObject json) {
        var values = new TreeMap<String, Object>();
        json.forEach((name, value) -> {
            if (value instanceof JsonNumber number) {
                values.put(name, number.longValue());
            } else if (value instanceof JsonString text) {
                values.put(name, text.getString());
            }
        });
        return values;
    }

    String offsetAsJson() {
        return JSON.createObjectBuilder(new TreeMap<>(offset)).build().toString();
    }

    @Override
    public String toString() {
        return "{\"offset\":" + offsetAsJson() + ",\"rows\":" + rows + "}";
    }
}
