package org.eeoutbox.internal.search;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.rules.EventIds;
import org.eeoutbox.internal.rules.Pasted;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a search's text. An event matches if it has the id or one of the keys.
 *
 * @param start the first hex digits of an event's id, or of a key that is a UUID
 */
record SearchTerm(
        @Nullable UUID id, Set<String> keys, @Nullable String start) {
    /** So many of the {@link #readings} take the text as it is. */
    static final int EXACT = 2;

    private static final Pattern START = Pattern.compile("(\\p{XDigit}{8}[\\p{XDigit}-]{0,27})(?:[:\\s].*)?");

    /** The closest comes first. */
    static List<SearchTerm> readings(String text) {
        UUID exact = EventIds.parse(text).orElse(null);
        UUID within = exact == null ? Pasted.id(text).orElse(null) : null;
        var cleaned = new HashSet<>(Pasted.keys(text));
        Set<String> otherCase = cleaned.stream()
                .flatMap(key -> Stream.of(key.toLowerCase(Locale.ROOT), key.toUpperCase(Locale.ROOT)))
                .filter(key -> !cleaned.contains(key))
                .collect(Collectors.toSet());
        cleaned.remove(text);
        Matcher start = START.matcher(Pasted.bare(text).toLowerCase(Locale.ROOT));
        String digits = start.matches() ? start.group(1).replace("-", "") : "";
        return List.of(
                new SearchTerm(null, Set.of(text), null),
                new SearchTerm(exact, Set.of(), null),
                new SearchTerm(within, cleaned, null),
                new SearchTerm(null, otherCase, null),
                new SearchTerm(null, Set.of(), digits.isEmpty() || digits.length() >= 32 ? null : digits));
    }

    boolean isEmpty() {
        return id == null && keys.isEmpty() && start == null;
    }

    /** The start in the shape of a UUID, with this in each place that is left. */
    String filledWith(String character) {
        return (start + character.repeat(32)).replaceFirst("(.{8})(.{4})(.{4})(.{4})(.{12}).*", "$1-$2-$3-$4-$5");
    }
}
