package org.eeoutbox.internal.rules;

import jakarta.json.Json;
import jakarta.json.JsonException;
import jakarta.json.stream.JsonGenerator;
import jakarta.json.stream.JsonGeneratorFactory;
import jakarta.json.stream.JsonParser;
import jakarta.json.stream.JsonParserFactory;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.wire.JmsProperties;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/**
 * Headers as a JSON object.
 *
 * <p>A whole number is an int if it fits and otherwise a long. A small long is written {@code {"long": 5}}, so that it
 * keeps its type.
 */
public final class Headers {
    /** Says why a received or captured message could not be taken as it came, and so has it parked. */
    public static final String UNREADABLE = Wire.PREFIX + "unreadable";

    // Artemis stores properties in UTF-16 and fails a large message whose properties pass 100 KiB.
    private static final int MAX_LENGTH = 32 * 1024;
    private static final int MAX_COUNT = 200;
    private static final String LONG = "long";

    private static final JsonParserFactory PARSERS = Json.createParserFactory(Map.of());
    private static final JsonGeneratorFactory GENERATORS = Json.createGeneratorFactory(Map.of());
    // How other languages write a map that is missing or empty. PHP writes [].
    private static final Pattern NONE = Pattern.compile("\\s*+(null|\\[\\s*+])?\\s*+");

    private Headers() {}

    /** Any name is allowed where no broker is involved. */
    enum Names {
        PORTABLE,
        ANY
    }

    /** Returns null if there are no headers. */
    public static @Nullable String toJson(Map<String, Object> headers) {
        headers.keySet().forEach(HeaderRules::checkName);
        return toJsonUnchecked(headers);
    }

    /** Those of another tool's headers that an event can have as they are. */
    public static Map<String, Object> portable(Map<String, @Nullable String> foreign) {
        var portable = new LinkedHashMap<String, Object>();
        var rules = new HeaderRules();
        foreign.forEach((name, value) -> {
            try {
                if (value != null && Text.isStorable(value) && !Wire.FIELDS.contains(name)) {
                    portable.put(name, rules.check(name, value));
                }
            } catch (OutboxException reserved) {
                // The caller keeps it among the others.
            }
        });
        return portable;
    }

    /** As {@link #toJson}, for names that need not suit a broker. */
    public static @Nullable String toJsonUnchecked(Map<String, Object> headers) {
        if (headers.isEmpty()) {
            return null;
        }
        var json = new StringWriter();
        JsonGenerator out = GENERATORS.createGenerator(json).writeStartObject();
        headers.forEach((name, value) -> write(out, name, value));
        out.writeEnd().close();
        return json.toString();
    }

    private static void write(JsonGenerator out, String name, @Nullable Object value) {
        if (value instanceof String text) {
            out.write(name, text);
        } else if (value instanceof Boolean flag) {
            out.write(name, flag.booleanValue());
        } else if (value instanceof Integer number) {
            out.write(name, number.intValue());
        } else if (value instanceof Long number) {
            out.writeStartObject(name).write(LONG, number.longValue()).writeEnd();
        } else if (value instanceof Double number && Double.isFinite(number)) {
            out.write(name, number.doubleValue());
        } else {
            throw refused(
                    name,
                    "must be a String, Boolean, Integer, Long or finite Double, but is "
                            + (value == null || value instanceof Double
                                    ? value
                                    : "a " + value.getClass().getName()));
        }
    }

    static Map<String, Object> parse(@Nullable String json, Names names) {
        if (json == null || NONE.matcher(json).matches()) {
            return Map.of();
        }
        var headers = new LinkedHashMap<String, Object>();
        try (JsonParser parser = PARSERS.createParser(new StringReader(json))) {
            if (parser.next() != JsonParser.Event.START_OBJECT) {
                throw new OutboxException("The headers are not a JSON object");
            }
            int length = 0;
            var rules = new HeaderRules();
            while (parser.next() == JsonParser.Event.KEY_NAME) {
                String name = parser.getString();
                if (name.equals(UNREADABLE)) {
                    throw new OutboxException(value(name, parser)
                            + ". To go on all the same, replace it without the header " + UNREADABLE);
                }
                Object value = names == Names.ANY ? value(name, parser) : rules.check(name, value(name, parser));
                if (name.equals(Envelope.CORRELATION_ID)
                        && !(value instanceof String id && id.length() <= EventRules.MAX_NAME_LENGTH)) {
                    throw refused(name, "must be text of up to " + EventRules.MAX_NAME_LENGTH + " characters");
                }
                if (headers.put(name, value) != null) {
                    throw refused(name, "is given twice");
                }
                // A name that JMS cannot take travels twice there.
                int copies = names == Names.ANY || JmsProperties.name(name).equals(name) ? 1 : 2;
                length += copies * name.length() + value.toString().length();
                if (length > MAX_LENGTH || headers.size() > MAX_COUNT) {
                    throw refused(
                            name,
                            "passes the limit of " + MAX_COUNT + " headers with " + MAX_LENGTH
                                    + " characters in all; put large values in the payload");
                }
            }
            if (parser.hasNext()) {
                throw new OutboxException("The headers are not one JSON object");
            }
        } catch (JsonException e) {
            throw new OutboxException("The headers are not a valid JSON object");
        }
        return headers;
    }

    private static Object value(String name, JsonParser parser) {
        return switch (parser.next()) {
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case VALUE_NUMBER -> number(name, parser.getString());
            case VALUE_STRING -> {
                String text = parser.getString();
                if (!Text.isStorable(text)) {
                    Text.storedSize("header " + Text.quote(name), text);
                }
                yield text;
            }
            case START_OBJECT -> typedLong(name, parser);
            default -> throw notScalar(name);
        };
    }

    private static Object typedLong(String name, JsonParser parser) {
        if (parser.next() == JsonParser.Event.KEY_NAME
                && parser.getString().equals(LONG)
                && parser.next() == JsonParser.Event.VALUE_NUMBER) {
            Number number = number(name, parser.getString());
            if (!(number instanceof Double) && parser.next() == JsonParser.Event.END_OBJECT) {
                return number.longValue();
            }
        }
        throw notScalar(name);
    }

    private static Number number(String name, String digits) {
        if (digits.chars().anyMatch(c -> c == '.' || c == 'e' || c == 'E')) {
            double number = Double.parseDouble(digits);
            if (Double.isInfinite(number)) {
                throw refused(name, "is too large for a double");
            }
            return number;
        }
        try {
            long number = Long.parseLong(digits);
            if (number == (int) number) {
                return (int) number;
            }
            return number;
        } catch (NumberFormatException e) {
            throw refused(name, "is too large for a long; give it as text");
        }
    }

    private static OutboxException notScalar(String name) {
        return refused(name, "must be text, a number or a boolean");
    }

    static OutboxException refused(@Nullable String name, String rule) {
        return new OutboxException("The header " + Text.quote(name) + " " + rule);
    }
}
