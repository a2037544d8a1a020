package org.eeoutbox.internal.web;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/** Reads a time in ISO 8601, as it is typed, or copied from the console or from a database's output. */
public final class Times {
    // The + of an offset arrives as a space unless it was escaped.
    private static final Pattern TIME = Pattern.compile(
            "(?i)(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)(?: ?(Z|UTC|GMT)|( ?[-+]| )(\\d\\d(?::?\\d\\d)?))?");

    private Times() {}

    /** The last microsecond of the unit that a time shows, so that a range that ends at 09:30 includes 09:30:59. */
    public static Instant parseEnd(String name, String text, @Nullable ZoneOffset zone) {
        Instant start = parse(name, text, zone);
        int shown =
                TIME.matcher(text).results().findFirst().orElseThrow().group(2).length();
        long micros = shown == "09:30".length()
                ? 60_000_000
                : (long) Math.pow(10, 6 - Math.max(0, shown - "09:30:00.".length()));
        return start.plus(Math.max(0, micros - 1), ChronoUnit.MICROS);
    }

    public static Instant parse(String name, String text, @Nullable ZoneOffset zone) {
        String refusal =
                name + " is " + Text.quote(text) + "; write a time with its zone, such as 2027-01-31T09:30:00Z";
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            throw new OutboxException(refusal);
        }
        try {
            ZoneOffset offset = time.group(3) == null ? zone : ZoneOffset.UTC;
            if (time.group(5) != null) {
                offset = ZoneOffset.of((time.group(4).endsWith("-") ? "-" : "+") + time.group(5));
            }
            if (offset == null) {
                throw new OutboxException(refusal);
            }
            return LocalDateTime.parse(time.group(1) + "T" + time.group(2)).toInstant(offset);
        } catch (DateTimeException e) {
            throw new OutboxException(refusal, e);
        }
    }
}
