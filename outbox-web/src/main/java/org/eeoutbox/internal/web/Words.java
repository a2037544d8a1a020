package org.eeoutbox.internal.web;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers, durations and names in a sentence. */
public final class Words {
    private static final Pattern UNSEEN =
            Pattern.compile("[\\p{Cc}\\uFFFE\\uFFFF\\u202A-\\u202E\\u2066-\\u2069&&[^\\t\\n\\r]]");
    private static final int FIRST_CONTROL_PICTURE = 0x2400;
    private static final int NAMES = 5;

    private Words() {}

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** As in "1 event" and "2,000 events". */
    public static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    public static String duration(long seconds) {
        Duration time = Duration.ofSeconds(seconds);
        if (time.toMinutes() == 0) {
            return seconds + " s";
        }
        if (time.toHours() == 0) {
            return time.toMinutes() + " min";
        }
        return time.toDays() == 0
                ? time.toHours() + " h " + time.toMinutesPart() + " min"
                : time.toDays() + " d " + time.toHoursPart() + " h";
    }

    /** Someone's text. Characters that cannot be seen, or that turn the text around them, become visible ones. */
    public static String visible(@Nullable String text) {
        return UNSEEN.matcher(requireNonNullElse(text, "")).replaceAll(found -> {
            char unseen = found.group().charAt(0);
            return unseen < ' ' ? Character.toString(FIRST_CONTROL_PICTURE + unseen) : "\uFFFD";
        });
    }

    /** The first few. */
    public static String names(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(NAMES, names.size())))
                + (names.size() > NAMES ? " and others" : "");
    }
}
