package org.eeoutbox.internal.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.eeoutbox.internal.web.Words;
import org.eeoutbox.status.Endpoint;
import org.jspecify.annotations.Nullable;

/** Values as the pages show them. */
@Named
@ApplicationScoped
public class Show {
    public String text(@Nullable String text) {
        return Words.visible(text);
    }

    public String lane(String topic, Endpoint endpoint) {
        return LaneQuery.of(topic, endpoint);
    }

    public String url(@Nullable String text) {
        return URLEncoder.encode(requireNonNullElse(text, ""), UTF_8);
    }

    public String names(List<String> names) {
        return text(Words.names(names));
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

    /** As in "3 min ago" and "in 8 s". */
    public String relative(Instant time) {
        long seconds = Duration.between(time, Instant.now()).toSeconds();
        if (seconds == 0) {
            return "just now";
        }
        return seconds > 0 ? Words.duration(seconds) + " ago" : "in " + Words.duration(-seconds);
    }
}
