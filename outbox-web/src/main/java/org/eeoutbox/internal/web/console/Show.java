package org.eeoutbox.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.eeoutbox.internal.web.Parameters;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Endpoint;
import org.jspecify.annotations.Nullable;

/** Values as the pages show them. */
@Named
@ApplicationScoped
public class Show {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern UNSEEN =
            Pattern.compile("[\\p{Cc}\\uFFFE\\uFFFF\\u202A-\\u202E\\u2066-\\u2069&&[^\\t\\n\\r]]");
    private static final int FIRST_CONTROL_PICTURE = 0x2400;
    private static final int NAMES = 5;

    /** Someone's text. Characters that cannot be seen, or would break the XML of a refresh, become visible ones. */
    public String text(@Nullable String text) {
        return UNSEEN.matcher(requireNonNullElse(text, "")).replaceAll(found -> {
            char unseen = found.group().charAt(0);
            return unseen < ' ' ? Character.toString(FIRST_CONTROL_PICTURE + unseen) : "\uFFFD";
        });
    }

    public String lane(Endpoint endpoint) {
        return Parameters.query(endpoint);
    }

    public String url(@Nullable String text) {
        return URLEncoder.encode(requireNonNullElse(text, ""), UTF_8);
    }

    public String names(List<String> names) {
        return text(String.join(", ", names.subList(0, Math.min(NAMES, names.size()))))
                + (names.size() > NAMES ? " and others" : "");
    }

    public String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    public String number(long number) {
        return Words.number(number);
    }

    public String count(long number, String noun) {
        return Words.count(number, noun);
    }

    public String duration(long seconds) {
        return Words.duration(seconds);
    }

    public String time(Instant time) {
        return TIME.format(time);
    }

    /** As in "3 min ago" and "in 8 s". */
    public String relative(Instant time) {
        long seconds = Duration.between(time, Instant.now()).toSeconds();
        if (seconds == 0) {
            return "just now";
        }
        return seconds > 0 ? Words.duration(seconds) + " ago" : "in " + Words.duration(-seconds);
    }
}
