package org.eeoutbox.internal.web.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonConfig;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonReaderFactory;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.stream.JsonParser;
import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.nio.charset.CharacterCodingException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Pasted;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;

/** Reads a request's JSON object. An empty body is an empty object. */
@Provider
public class Body implements MessageBodyReader<Parameters> {
    /** A parsed value takes many times the memory of its text. */
    private static final int MAX_TOKENS = 10_000;

    private static final Set<String> LISTS = Set.of("id", "key", "topics", "tenants");

    /** Any other field limits an action, which would be wider than was meant if a null or a blank counted as absent. */
    private static final Set<String> MAY_BE_EMPTY =
            Set.of("reason", "all", "payload", "payloadbase64", "contenttype", "headers");

    private static final JsonReaderFactory READERS =
            Json.createReaderFactory(Map.of(JsonConfig.KEY_STRATEGY, JsonConfig.KeyStrategy.NONE));

    @Override
    public boolean isReadable(Class<?> type, Type generic, Annotation[] annotations, MediaType media) {
        return type == Parameters.class;
    }

    @Override
    public Parameters readFrom(
            Class<Parameters> type,
            Type generic,
            Annotation[] annotations,
            MediaType media,
            MultivaluedMap<String, String> headers,
            InputStream in)
            throws IOException {
        // Admission has bounded it.
        byte[] bytes = in.readAllBytes();
        var parameters = new Parameters();
        if (bytes.length > 0) {
            // No form can send this type, which keeps other sites' pages out even of a browser that hides its origin.
            if (!MediaType.APPLICATION_JSON_TYPE.isCompatible(media)) {
                throw new NotSupportedException("Send the body with Content-Type: application/json");
            }
            var names = new HashSet<String>();
            parse(bytes).forEach((name, value) -> {
                String folded = name.strip().toLowerCase(Locale.ROOT);
                if (!names.add(folded)) {
                    throw new OutboxException(Text.quote(name) + " is given more than once");
                }
                add(parameters, folded, value);
            });
        }
        return parameters;
    }

    private static JsonObject parse(byte[] bytes) {
        try (JsonParser whole = Json.createParser(text(bytes));
                JsonReader reader = READERS.createReader(text(bytes))) {
            // A reader stops at the object's end, whatever follows.
            for (int tokens = 0; whole.hasNext(); tokens++) {
                if (tokens == MAX_TOKENS) {
                    throw new OutboxException(
                            "The body has more than " + Words.number(MAX_TOKENS) + " names and values");
                }
                whole.next();
            }
            return reader.readObject();
        } catch (OutboxException e) {
            throw e;
        } catch (RuntimeException e) {
            // The parser's own message can quote a payload.
            throw new OutboxException(
                    e.getCause() instanceof CharacterCodingException
                            ? "The body is not UTF-8"
                            : "The body is not a JSON object, has more after it, or gives a field more than once",
                    e);
        }
    }

    private static InputStreamReader text(byte[] bytes) {
        int start = new String(bytes, 0, Math.min(3, bytes.length), UTF_8).equals("\uFEFF") ? 3 : 0;
        return new InputStreamReader(new ByteArrayInputStream(bytes, start, bytes.length - start), UTF_8.newDecoder());
    }

    private static void add(Parameters parameters, String name, JsonValue value) {
        if (LISTS.contains(name) && value instanceof JsonArray items) {
            if (items.isEmpty()) {
                throw new OutboxException(name + " is an empty list");
            }
            items.forEach(item -> add(parameters, name, item instanceof JsonArray ? JsonValue.NULL : item));
        } else if (isEmpty(name, value) && !MAY_BE_EMPTY.contains(name)) {
            throw new OutboxException(Text.line(name, 100) + " is empty; give it a value, or leave it out");
        } else if (value.getValueType() == JsonValue.ValueType.NULL) {
            parameters.mention(name);
        } else {
            parameters.add(name, text(value));
        }
    }

    // A key is never trimmed, so spaces are one.
    private static boolean isEmpty(String name, JsonValue value) {
        return value.getValueType() == JsonValue.ValueType.NULL
                || (name.equals("key")
                        ? text(value).isEmpty()
                        : Pasted.trim(text(value)).isEmpty());
    }

    private static String text(JsonValue value) {
        return value instanceof JsonString string ? string.getString() : value.toString();
    }
}
