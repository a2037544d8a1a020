package org.eeoutbox.internal.rules;

import jakarta.json.Json;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import jakarta.json.stream.JsonParsingException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.Payload;
import org.jspecify.annotations.Nullable;

/** Checks a payload against its content type. */
final class Payloads {
    static final int MAX_JSON_DEPTH = 500;

    private static final JsonParserFactory PARSERS = Json.createParserFactory(Map.of());
    private static final Pattern MEDIA_TYPE = Pattern.compile("\\s*([\\w!#$&^.+-]+/[\\w!#$&^.+-]+)\\s*(;.*)?");
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([^\\s\";]+)");

    private Payloads() {}

    /** Returns the payload as it is sent: text for JSON and text types, and otherwise bytes. */
    static Payload check(@Nullable Payload payload, int maxBytes) {
        if (payload == null) {
            throw new OutboxException("The event needs one payload, as text or as bytes");
        }
        long size = payload.isText() ? Text.storedSize("payload", payload.text()) : payload.bytes().length;
        if (size > maxBytes) {
            throw new OutboxException(
                    "The payload has " + size + " bytes; the limit (outbox.payload.max-size) is " + maxBytes);
        }
        String contentType = payload.contentType();
        String mediaType = Payload.JSON.equals(contentType) ? contentType : mediaType(contentType);
        boolean json = mediaType.endsWith("/json") || mediaType.endsWith("+json");
        if (!json && !mediaType.startsWith("text/")) {
            return payload.isText() ? Payload.of(payload.bytes(), contentType) : payload;
        }
        Payload text = payload.isText() ? payload : decode(payload);
        if (json) {
            checkJson(text.text());
        }
        return text;
    }

    private static String mediaType(String contentType) {
        EventRules.checkName("content type", contentType);
        Matcher matcher = MEDIA_TYPE.matcher(contentType);
        if (!matcher.matches()) {
            throw new OutboxException(
                    "The content type " + Text.quote(contentType) + " is not of the form application/json");
        }
        return matcher.group(1).toLowerCase(Locale.ROOT);
    }

    private static Payload decode(Payload payload) {
        Matcher named = CHARSET.matcher(payload.contentType());
        String charset = named.find() ? named.group(1) : "UTF-8";
        try {
            var text = Charset.forName(charset).newDecoder().decode(ByteBuffer.wrap(payload.bytes()));
            return Payload.of(text.toString(), payload.contentType());
        } catch (CharacterCodingException | IllegalArgumentException e) {
            throw new OutboxException("The payload is not text in the charset " + Text.quote(charset)
                    + "; name its charset in the content type, or use a binary type");
        }
    }

    // Parsers stop after a top-level number or string and ignore what follows, so the text is read as an array's
    // element.
    private static void checkJson(String text) {
        if (text.startsWith("\uFEFF")) {
            throw new OutboxException("The payload is not valid JSON: it starts with a byte order mark");
        }
        int depth = 0;
        int values = 0;
        try (JsonParser parser = PARSERS.createParser(new StringReader('[' + text + ']'))) {
            while (parser.hasNext()) {
                JsonParser.Event token = parser.next();
                if (token == JsonParser.Event.END_ARRAY || token == JsonParser.Event.END_OBJECT) {
                    depth--;
                    continue;
                }
                values += depth == 1 ? 1 : 0;
                boolean opens = token == JsonParser.Event.START_ARRAY || token == JsonParser.Event.START_OBJECT;
                if (opens && depth++ > MAX_JSON_DEPTH) {
                    throw new OutboxException("The payload's JSON is nested more than " + MAX_JSON_DEPTH + " deep");
                }
            }
        } catch (JsonParsingException e) {
            // The parser's own message can quote the payload, and would count the added bracket.
            long at = Math.max(1, Math.min(text.length(), e.getLocation().getStreamOffset()));
            throw new OutboxException("The payload is not valid JSON near character " + at);
        }
        if (values != 1) {
            throw new OutboxException("The payload is not valid JSON: it holds " + values + " values instead of one");
        }
    }
}
