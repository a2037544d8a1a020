package org.eeoutbox.internal.web;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Pasted;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/** Reads a time or a day as it is typed, or copied from the console, a ticket or a database's output, and writes one for a page. */
public final class Times {
    // The + of an offset arrives as a space unless it was escaped. A day such as 01/02/2027 is left out, since it has
    // two readings.
    private static final Pattern TIME = Pattern.compile(
            "(?i)(?<day>\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?\\.\\d\\d?\\.\\d{4}|\\d\\d? [a-z]{3,9} \\d{4}|[a-z]{3,9} \\d\\d?,? \\d{4})"
                    + "(?:(?:T|,? )(?<clock>\\d\\d?:\\d\\d(?<seconds>:\\d\\d(?:\\.\\d{1,9})?)?(?: [AP]M)?))?"
                    + "(?<utc> ?(?:Z|UTC|GMT))?(?:(?<sign> ?[-+]| )(?<hours>\\d\\d?)(?::?(?<minutes>\\d\\d))?)?");
    private static final Pattern RELATIVE =
            Pattern.compile(" \\(?(\\d+ [a-z]+( \\d+ [a-z]+)? ago|in \\d.*|just now)\\)?$");
    private static final DateTimeFormatter DAY =
            strict("[uuuu-M-d][uuuu/M/d][uuuu.M.d][d.M.uuuu][d MMMM uuuu][d MMM uuuu][MMMM d[,] uuuu][MMM d[,] uuuu]");
    private static final DateTimeFormatter CLOCK = strict("[h:mm[:ss] a][H:mm[:ss]]");
    private static final DateTimeFormatter SHOWN = strict("uuuu-MM-dd HH:mm:ss 'UTC'");

    private Times() {}

    private static DateTimeFormatter strict(String pattern) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** With its offset and not a name such as IST, which could not be read back. */
    public static String show(Instant time, ZoneId zone) {
        ZoneOffset offset = zone.getRules().getOffset(time);
        return SHOWN.format(time.atOffset(offset)) + (offset.getTotalSeconds() == 0 ? "" : offset.getId());
    }

    /** A time that names no zone is in the given one, or else refused. */
    public static Instant parse(String name, String text, @Nullable ZoneId zone) {
        return read(name, text, zone, false);
    }

    /** The last microsecond of the unit that a time shows, so that a range that ends at 09:30 includes 09:30:59, and one that ends on a day includes that day. */
    public static Instant parseEnd(String name, String text, @Nullable ZoneId zone) {
        return read(name, text, zone, true);
    }

    private static Instant read(String name, String text, @Nullable ZoneId otherwise, boolean end) {
        String given = name + " is " + Text.quote(text);
        String refusal = given
                + (otherwise == null
                        ? "; write a time with its zone, such as 2027-01-31T09:30:00Z"
                        : "; write a day or a time, such as 2027-01-31 or 2027-01-31 09:30");
        Matcher time = TIME.matcher(RELATIVE.matcher(Pasted.unquote(text).replaceAll("(?U)\\s+", " "))
                .replaceFirst(""));
        try {
            ZoneId zone = time.matches() ? zoneOf(time, otherwise) : null;
            if (zone == null) {
                throw new OutboxException(refusal);
            }
            LocalDate day = LocalDate.parse(time.group("day"), DAY);
            String clock = time.group("clock");
            if (clock == null) {
                return end
                        ? day.plusDays(1).atStartOfDay(zone).toInstant().minus(1, ChronoUnit.MICROS)
                        : day.atStartOfDay(zone).toInstant();
            }
            LocalDateTime local =
                    day.atTime(clock.contains(".") ? LocalTime.parse(clock) : LocalTime.parse(clock, CLOCK));
            if (zone.getRules().getValidOffsets(local).size() != 1) {
                throw new OutboxException(
                        given + ", when the clocks change in " + zone + "; add its offset, such as +01:00");
            }
            return local.atZone(zone).toInstant().plus(end ? restOfUnit(time.group("seconds")) : 0, ChronoUnit.MICROS);
        } catch (DateTimeException e) {
            throw new OutboxException(refusal, e);
        }
    }

    private static @Nullable ZoneId zoneOf(Matcher time, @Nullable ZoneId otherwise) {
        String sign = time.group("sign");
        if (sign == null) {
            return time.group("utc") == null ? otherwise : ZoneOffset.UTC;
        }
        int direction = sign.endsWith("-") ? -1 : 1;
        String minutes = time.group("minutes");
        // After a day alone, a bare number is more likely an hour.
        return time.group("clock") == null && time.group("utc") == null && sign.equals(" ")
                ? null
                : ZoneOffset.ofHoursMinutes(
                        direction * Integer.parseInt(time.group("hours")),
                        minutes == null ? 0 : direction * Integer.parseInt(minutes));
    }

    private static long restOfUnit(@Nullable String seconds) {
        long micros =
                seconds == null ? 60_000_000 : (long) Math.pow(10, 6 - Math.max(0, seconds.length() - ":00.".length()));
        return Math.max(0, micros - 1);
    }
}
