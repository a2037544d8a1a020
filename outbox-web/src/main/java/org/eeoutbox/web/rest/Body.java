package org.eeoutbox.web.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.Json;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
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
import java.util.Locale;
import java.util.Set;
import org.eeoutbox.OutboxException;
import org.eeoutbox.web.Parameters;

/** Reads a request's JSON object. An empty body is an empty object. */
@Provider
public class Body implements MessageBodyReader<Parameters> {
    /** Room for the largest payload in Base64, or with its quotes escaped. */
    private static final int MAX_BYTES = 32 << 20;

    private static final Set<String> LISTS = Set.of("id", "key", "topics", "tenants");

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
            parse(bytes).forEach((name, value) -> add(parameters, name, value));
        }
        return parameters;
    }

    private static JsonObject parse(byte[] bytes) {
        try {
            String text =
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
            try (JsonReader reader = Json.createReader(new StringReader(text))) {
                return reader.readObject();
            }
        } catch (CharacterCodingException e) {
            throw new OutboxException("The body is not UTF-8", e);
        } catch (RuntimeException e) {
            // The parser's own message can quote a payload.
            throw new OutboxException("The body is not a JSON object", e);
        }
    }

    private static void add(Parameters parameters, String name, JsonValue value) {
        String folded = name.strip().toLowerCase(Locale.ROOT);
        if (LISTS.contains(folded) && value instanceof JsonArray items) {
            if (items.isEmpty()) {
                throw new OutboxException(folded + " is an empty list");
            }
            items.forEach(item ->
                    add(parameters, name, item.getValueType() == JsonValue.ValueType.ARRAY ? JsonValue.NULL : item));
        } else if (value.getValueType() != JsonValue.ValueType.NULL) {
            parameters.add(name, text(value));
        } else if (Parameters.FILTER.contains(folded) || LISTS.contains(folded)) {
            // Not left out, since that would widen an action.
            parameters.add(name, "");
        }
    }

    private static String text(JsonValue value) {
        return value instanceof JsonString string ? string.getString() : value.toString();
    }
}
