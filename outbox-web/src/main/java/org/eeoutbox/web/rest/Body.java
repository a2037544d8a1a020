package org.eeoutbox.web.rest;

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
import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.MultivaluedMap;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.MessageBodyReader;
import jakarta.ws.rs.ext.Provider;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.lang.annotation.Annotation;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.OutboxException;
import org.eeoutbox.rules.Text;
import org.eeoutbox.web.Parameters;

/** Reads a request's JSON object. An empty body is an empty object. */
@Provider
public class Body implements MessageBodyReader<Parameters> {
    /** Room for the largest payload in Base64, or with its quotes escaped. */
    private static final int MAX_BYTES = 32 << 20;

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
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new ClientErrorException("The body is larger than 32 MiB", Response.Status.REQUEST_ENTITY_TOO_LARGE);
        }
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
        try {
            String text =
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
            try (JsonParser whole = Json.createParser(new StringReader(text));
                    JsonReader reader = READERS.createReader(new StringReader(text))) {
                // A reader stops at the object's end, whatever follows.
                while (whole.hasNext()) {
                    whole.next();
                }
                return reader.readObject();
            }
        } catch (CharacterCodingException e) {
            throw new OutboxException("The body is not UTF-8", e);
        } catch (RuntimeException e) {
            // The parser's own message can quote a payload.
            throw new OutboxException(
                    "The body is not a JSON object, has more after it, or gives a field more than once", e);
        }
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
                || (name.equals("key") ? text(value).isEmpty() : text(value).isBlank());
    }

    private static String text(JsonValue value) {
        return value instanceof JsonString string ? string.getString() : value.toString();
    }
}
