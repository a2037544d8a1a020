package org.eeoutbox.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.Json;
import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonGeneratorFactory;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.RawEvent;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** Writes a row of the log as a CloudEvent in JSON. Whatever an SQL producer has stored, the result is valid. */
public final class CloudEventJson {
    private static final JsonGeneratorFactory GENERATORS = Json.createGeneratorFactory(Map.of());
    private static final EventRules RULES = new EventRules(Integer.MAX_VALUE);

    /** The types that the CloudEvents SDK for Java takes for JSON. It fails a whole page for JSON data under another. */
    private static final Pattern JSON_TYPE = Pattern.compile("(application|text)/([a-zA-Z]+\\+)?json(;.*)?");

    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)text/(?!.*json).*");

    private CloudEventJson() {}

    /** Whether data of this type is written as a JSON string, and not as the JSON that it is. */
    public static boolean isPlainText(String contentType) {
        return TEXT_TYPE.matcher(contentType).matches();
    }

    /** Writes a page of the feed. */
    public static void writeBatch(List<Logged> rows, Writer out) throws IOException {
        out.write('[');
        for (int i = 0; i < rows.size(); i++) {
            out.write(i == 0 ? "" : ",\n");
            write(rows.get(i), false, out);
        }
        out.write("]\n");
    }

    /** Writes a line of an archive. */
    public static void writeLine(Logged row, Writer out) throws IOException {
        write(row, true, out);
        out.write('\n');
    }

    private static void write(Logged row, boolean oneLine, Writer out) throws IOException {
        var text = new StringWriter();
        JsonGenerator json = GENERATORS.createGenerator(text).writeStartObject();
        attributes(row, json);
        Payload stored = row.event().payload();
        String raw = null;
        if (stored != null) {
            optional(json, Wire.CONTENT_TYPE, stored.contentType());
            String sound = oneLine && !stored.isText() ? null : soundText(stored);
            if (sound != null && isPlainText(stored.contentType())) {
                json.write("data", sound);
            } else if (sound != null
                    && JSON_TYPE.matcher(stored.contentType()).matches()
                    && !(oneLine && (sound.contains("\n") || sound.contains("\r")))) {
                raw = sound;
            } else {
                json.write("data_base64", Base64.getEncoder().encodeToString(stored.bytes()));
            }
        }
        json.writeEnd().close();
        out.append(text.getBuffer(), 0, text.getBuffer().length() - 1);
        if (raw != null) {
            // Not through the generator, which would respell its numbers and escapes.
            out.append(",\"data\":").append(raw);
        }
        out.write('}');
    }

    private static void attributes(Logged row, JsonGenerator json) {
        RawEvent event = row.event();
        json.write(Wire.SPEC_VERSION, Wire.CLOUD_EVENTS)
                .write(Wire.ID, event.id().toString())
                .write(Wire.SEQUENCE, Wire.sequence(row.position()))
                .write("topic", event.topic())
                .write(Wire.TYPE, event.type().isEmpty() ? "unknown" : event.type())
                .write(Wire.SOURCE, uri(event.source()))
                .write(Wire.TIME, row.time().toString());
        optional(json, Wire.KEY, event.key());
        optional(json, Wire.TENANT, event.tenant());
        optional(json, Wire.PAYLOAD_VERSION, event.payloadVersion());
        optional(json, Wire.TRACEPARENT, event.traceparent());
        // As one text, since an attribute cannot be an object or have a capital in its name.
        optional(json, "headers", event.headers());
        optional(json, "replaces", row.replaces() == null ? null : Wire.sequence(row.replaces()));
        optional(json, "origin", row.origin());
        if (row.erased()) {
            json.write("erased", true);
        }
    }

    private static void optional(JsonGenerator json, String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            json.write(name, value);
        }
    }

    /** Returns null for a payload that is binary or malformed. */
    private static @Nullable String soundText(Payload stored) {
        try {
            Payload checked = RULES.checkPayload(stored);
            return checked.isText() ? checked.text() : null;
        } catch (OutboxException malformed) {
            return null;
        }
    }

    private static String uri(String source) {
        try {
            return source.isEmpty() ? "unknown" : new URI(source).toString();
        } catch (URISyntaxException e) {
            return URLEncoder.encode(source, UTF_8);
        }
    }
}
