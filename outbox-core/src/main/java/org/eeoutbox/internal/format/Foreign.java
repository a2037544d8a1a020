package org.eeoutbox.internal.format;

import jakarta.json.Json;
import jakarta.json.JsonBuilderFactory;
import jakarta.json.JsonException;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonReader;
import jakarta.json.JsonReaderFactory;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Format;
import org.eeoutbox.internal.rules.Headers;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.tail.CapturedRow;
import org.eeoutbox.spi.Attributes;
import org.jspecify.annotations.Nullable;

/** The headers in which a captured event keeps what an event has no other place for. */
public final class Foreign {
    /** The format of its capture. */
    static final String FORMAT = "outbox-format";

    /** The key on the wire, where that is not the event's. */
    static final String KEY = "outbox-key";

    /** Its empty payload stands for none. */
    static final String NO_PAYLOAD = "outbox-no-payload";

    /** A JSON object of the headers that are null, or have a name that an event's may not. */
    static final String HEADERS = "outbox-headers";

    private static final Set<String> OURS = Set.of(FORMAT, KEY, NO_PAYLOAD, HEADERS);
    private static final JsonBuilderFactory BUILDERS = Json.createBuilderFactory(Map.of());
    private static final JsonReaderFactory READERS = Json.createReaderFactory(Map.of());

    private Foreign() {}

    /** An event's headers for a row. The caller may change the map. */
    public static Map<String, Object> pack(CapturedRow row, @Nullable String key, @Nullable Format format) {
        Map<String, Object> headers = Headers.portable(row.headers());
        headers.keySet().removeAll(OURS);
        if (headers.size() < row.headers().size()) {
            JsonObjectBuilder others = BUILDERS.createObjectBuilder();
            row.headers().forEach((name, value) -> {
                if (value == null) {
                    others.addNull(name);
                } else if (!headers.containsKey(name)) {
                    others.add(name, value);
                }
            });
            headers.put(HEADERS, others.build().toString());
        }
        if (row.wireKey() != null && !row.wireKey().equals(key)) {
            headers.put(KEY, Text.clip(row.wireKey(), Integer.MAX_VALUE));
        }
        if (row.body() == null) {
            headers.put(NO_PAYLOAD, true);
        }
        if (format != null) {
            headers.put(FORMAT, format.label());
        }
        return headers;
    }

    /** The headers as they came, as text. The caller may change the map. */
    static Map<String, @Nullable String> unpack(Envelope event) {
        var headers = new TreeMap<String, @Nullable String>();
        Attributes.allHeaders(event).forEach((name, value) -> headers.put(name, value.toString()));
        String others = headers.get(HEADERS);
        headers.keySet().removeAll(OURS);
        if (others != null) {
            headers.putAll(texts(others));
        }
        return headers;
    }

    /** Reads a JSON object of headers. A value that is not text is taken as JSON writes it. */
    public static Map<String, @Nullable String> texts(String json) {
        var texts = new LinkedHashMap<String, @Nullable String>();
        try (JsonReader reader = READERS.createReader(new StringReader(json))) {
            reader.readObject()
                    .forEach((name, value) -> texts.put(
                            name,
                            value instanceof JsonString text
                                    ? text.getString()
                                    : value.equals(JsonValue.NULL) ? null : value.toString()));
        } catch (JsonException e) {
            throw new OutboxException("The headers are not a valid JSON object");
        }
        return texts;
    }
}
