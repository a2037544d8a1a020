package org.eeoutbox.internal.config;

import java.net.URI;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.internal.rules.EventRules;

/** Parses values as people write them. A refusal's message says what to write instead. */
final class Values {
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,2})?)\\s*([a-z]*)");

    private static final Pattern GARBLED =
            Pattern.compile("\\uFFFD|[\\u00C2-\\u00DF][\\u0080-\\u00BF]|[\\u00E0-\\u00F4][\\u0080-\\u00BF]{2}");

    private Values() {}

    /** Refuses what other kinds of file allow around a value, and what would here become part of it. */
    static String bare(String value) {
        decoration(value).ifPresent(fix -> {
            throw new IllegalArgumentException(fix);
        });
        return value;
    }

    static Optional<String> decoration(String value) {
        if (value.matches("(?s)(.*\\s)?#(\\s.*)?|.*\\s(#|//|!\\s).*")) {
            return Optional.of("a comment after a value counts as part of it; put the comment on a line of its own");
        }
        return value.matches("(?s)([\"']).*\\1")
                ? Optional.of("quotes count as part of a value; leave them out")
                : Optional.empty();
    }

    /** Whether it looks like UTF-8 that was read as ISO 8859-1, or the other way round. */
    static boolean isGarbled(String text) {
        return GARBLED.matcher(text).find();
    }

    static Boolean flag(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("write true or false");
        };
    }

    static Function<String, String> oneOf(String... words) {
        return value -> Stream.of(words)
                .filter(value::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("write " + String.join(" or ", words)));
    }

    static String name(String value) {
        EventRules.checkName("name", value);
        return value;
    }

    /** A JDBC URL may hold a password, which the server would quote when it finds no such name. */
    static String dataSource(String value) {
        if (value.matches("(?is)jdbc:\\w+:.*")) {
            throw new IllegalArgumentException("write the JNDI name of a data source, and not a JDBC URL");
        }
        return value;
    }

    static String uri(String value) {
        try {
            return URI.create(name(value)).toString();
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("write a URI reference without spaces, such as /shop", e);
        }
    }

    static Function<String, Integer> number(int min, int max) {
        String fix = "write a whole number from " + min + " to " + max;
        return value -> (int) within(value.matches("\\d{1,9}") ? Long.parseLong(value) : -1, min, max, fix);
    }

    static Function<String, Integer> size(String min, String max) {
        String fix = "write a size from " + min + " to " + max;
        return value -> (int) within(bytes(value), bytes(min), bytes(max), fix);
    }

    static Function<String, Duration> duration(String min, String max) {
        String fix = "write a time from " + min + " to " + max + ", with its unit: ms, s, m, h or d";
        return value -> Duration.ofMillis(within(millis(value), millis(min), millis(max), fix));
    }

    private static long within(long value, long min, long max, String fix) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(fix);
        }
        return value;
    }

    private static long bytes(String value) {
        return amount(value, unit -> switch (unit) {
            case "", "b", "bytes" -> 1;
            case "kb" -> 1000;
            case "mb" -> 1_000_000;
            case "k", "kib" -> 1 << 10;
            case "m", "mib" -> 1 << 20;
            default -> -1;
        });
    }

    // A bare number is refused: it could be seconds or milliseconds.
    private static long millis(String value) {
        if (value.regionMatches(true, 0, "P", 0, 1)) {
            try {
                return Duration.parse(value).toMillis();
            } catch (DateTimeParseException | ArithmeticException e) {
                return -1;
            }
        }
        return amount(value, unit -> switch (unit) {
            case "ms", "millis", "millisecond", "milliseconds" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> 86_400_000;
            default -> -1;
        });
    }

    /** Negative if the value is not a number with a known unit. */
    private static long amount(String value, ToIntFunction<String> units) {
        Matcher matcher = AMOUNT.matcher(value.toLowerCase(Locale.ROOT));
        return matcher.matches()
                ? Math.round(Double.parseDouble(matcher.group(1)) * units.applyAsInt(matcher.group(2)))
                : -1;
    }
}
