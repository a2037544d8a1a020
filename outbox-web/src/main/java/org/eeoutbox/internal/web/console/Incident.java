package org.eeoutbox.internal.web.console;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong: since when, for whom, and what to do.
 *
 * @param kind {@code trouble}, {@code stall}, {@code parking}, {@code miss}, {@code delay}, {@code pause} or {@code retry}
 * @param key tells it from the others of its kind, from one refresh to the next
 * @param since null if that is not known
 * @param entry the runbook's
 * @param lanes the first few that it concerns
 * @param missed the consumer and the type of a {@code miss}; null for the other kinds
 */
public record Incident(
        String kind,
        String key,
        String title,
        @Nullable Instant since,
        @Nullable String reason,
        String advice,
        String entry,
        List<LaneLine> lanes,
        int more,
        @Nullable TypeLine missed) {
    public String anchor() {
        return "#" + entry.toLowerCase(Locale.ROOT);
    }
}
