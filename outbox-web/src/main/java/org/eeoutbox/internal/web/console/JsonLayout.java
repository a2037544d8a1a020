package org.eeoutbox.internal.web.console;

import jakarta.json.Json;
import jakarta.json.JsonReader;
import jakarta.json.JsonWriter;
import jakarta.json.JsonWriterFactory;
import jakarta.json.stream.JsonGenerator;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.Map;

/** Lays JSON out for reading. */
final class JsonLayout {
    private static final JsonWriterFactory WRITERS =
            Json.createWriterFactory(Map.of(JsonGenerator.PRETTY_PRINTING, true));

    private JsonLayout() {}

    /** Returns the text as it is unless only its spacing changes: an operator must see what is really stored. */
    static String indent(String text) {
        var indented = new StringWriter();
        try (JsonReader reader = Json.createReader(new StringReader(text));
                JsonWriter writer = WRITERS.createWriter(indented)) {
            writer.write(reader.readValue());
        } catch (RuntimeException notJson) {
            return text;
        }
        String laidOut = indented.toString().strip();
        return laidOut.length() < 20L * text.length() && withoutSpace(laidOut).equals(withoutSpace(text))
                ? laidOut
                : text;
    }

    private static String withoutSpace(String text) {
        return text.replaceAll("\\s", "");
    }
}
