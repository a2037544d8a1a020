package org.eeoutbox.internal.rules;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.eeoutbox.internal.wire.DestinationName;
import org.eeoutbox.internal.wire.JmsProperties;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** What lets an event's headers travel through every broker, so that a route can be changed. */
final class HeaderRules {
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w.:/-]{0,254}");

    private static final Pattern RESERVED_IN_JMS = Pattern.compile("(JMS|AMQ|" + Wire.PREFIX + "|" + Wire.KAFKA_PREFIX
            + ").*|(?i:NULL|TRUE|FALSE|NOT|AND|OR|BETWEEN|LIKE|IN|IS|ESCAPE)");

    // Kafka's binding has the first, and NATS obeys the second. RabbitMQ routes by the third, and writes the others.
    private static final Pattern BROKERS =
            Pattern.compile("(?i:content-type|nats-.*)|B?CC|x-(death|delivery-count|(first|last)-death-.*)");

    /** A smaller number is most likely one of seconds, and would have the broker drop the message at once. */
    private static final long EARLIEST_EXPIRY = 100_000_000_000L;

    private static final long LATEST_EXPIRY =
            Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

    /** The same few names come with every event. */
    private static final Set<String> VALID = ConcurrentHashMap.newKeySet();

    private static final int MOST_REMEMBERED = 1000;

    private final Map<String, String> byProperty = new HashMap<>();

    /** Checks the next of one event's headers, and returns its value in its standard form. */
    Object check(String name, Object value) {
        checkName(name);
        String other = byProperty.put(JmsProperties.name(name), name);
        if (other != null && !other.equals(name)) {
            throw Headers.refused(
                    name,
                    "and " + Text.quote(other) + " would both be the JMS property " + JmsProperties.name(name)
                            + "; rename one");
        }
        return switch (name) {
            case Wire.PRIORITY ->
                Integer.valueOf(
                        (int) whole(name, value, 0, 9, "is the priority, and must be a whole number from 0 to 9"));
            case Wire.EXPIRY ->
                Long.valueOf(
                        whole(
                                name,
                                value,
                                EARLIEST_EXPIRY,
                                LATEST_EXPIRY,
                                "is the expiry, and must be a time between the years 1974 and 9999, in milliseconds since 1970"));
            case Wire.REPLY_TO ->
                DestinationName.parse(value instanceof String text ? text : "")
                        .orElseThrow(() -> Headers.refused(
                                name, "is the reply-to destination, and is not valid: " + DestinationName.FORM))
                        .toString();
            default -> value;
        };
    }

    static void checkName(@Nullable String name) {
        if (name != null && VALID.contains(name)) {
            return;
        }
        if (name == null || !NAME.matcher(name).matches()) {
            throw Headers.refused(
                    name,
                    "is not a valid name: use up to 255 of the characters A-Z a-z 0-9 _ - . : / and start with a letter");
        }
        if (!Wire.FIELDS.contains(name)
                && RESERVED_IN_JMS.matcher(JmsProperties.name(name)).matches()) {
            throw Headers.refused(
                    name,
                    "is reserved: a name must not be a selector keyword, or start with JMS, AMQ, cloudEvents_ or ce_, whichever mark stands for the _");
        }
        if (BROKERS.matcher(name).matches()) {
            throw Headers.refused(name, "is reserved: Kafka, NATS or RabbitMQ gives it a meaning of its own");
        }
        if (VALID.size() < MOST_REMEMBERED) {
            VALID.add(name);
        }
    }

    private static long whole(String name, Object value, long min, long max, String rule) {
        String digits = value.toString().strip();
        long number = digits.matches("\\d{1,18}") ? Long.parseLong(digits) : -1;
        if (number < min || number > max) {
            throw Headers.refused(name, rule);
        }
        return number;
    }
}
