package org.eeoutbox.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Text as it comes out of a ticket, a chat or a spreadsheet. */
public final class Pasted {
    private static final String QUOTES = "\"'`“”„‘’«»";
    private static final Pattern ID =
            Pattern.compile("(?<!\\p{XDigit})\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(?!\\p{XDigit})");
    private static final Pattern IN_A_LINK = Pattern.compile("[?&](?:q|key|id)=([^&#\\s]+)|/([^/?#\\s]+)/?(?=[?#]|$)");

    private Pasted() {}

    /** Without the white space around it, also the kinds that {@link String#strip} leaves. */
    public static String trim(String text) {
        return without(text, Pasted::isUnseen, Pasted::isUnseen);
    }

    /** Without the quotes around it, and the comma of the list that it was in. */
    public static String unquote(String text) {
        String item = without(text, Pasted::isUnseen, c -> isUnseen(c) || c == ',' || c == ';');
        boolean quoted = item.length() > 2
                && QUOTES.indexOf(item.charAt(0)) >= 0
                && QUOTES.indexOf(item.charAt(item.length() - 1)) >= 0;
        return quoted ? trim(item.substring(1, item.length() - 1)) : item;
    }

    /** Without any punctuation of the sentence that it was in. */
    public static String bare(String text) {
        return without(
                text,
                c -> isUnseen(c) || (QUOTES + "<([{#*").indexOf(c) >= 0,
                c -> isUnseen(c) || (QUOTES + ">)]},;:.…!?*").indexOf(c) >= 0);
    }

    /** What a key may have been before it was pasted. */
    public static Set<String> keys(String text) {
        var keys = new LinkedHashSet<>(
                List.of(trim(text), unquote(text), bare(text), unquote(text).replace('\u00A0', ' ')));
        if (bare(text).matches("(?i)https?://\\S+")) {
            IN_A_LINK
                    .matcher(bare(text))
                    .results()
                    .map(part -> part.group(1) == null ? part.group(2) : part.group(1))
                    .filter(part -> part.matches("([^%]|%\\p{XDigit}{2})*+"))
                    .map(part -> URLDecoder.decode(part, UTF_8))
                    .filter(Text::isStorable)
                    .forEach(keys::add);
        }
        id(text).ifPresent(id -> keys.add(id.toString()));
        keys.remove("");
        return keys;
    }

    /** The id in a line or a link. Empty if it has none, or several. */
    public static Optional<UUID> id(String text) {
        List<UUID> ids = ID.matcher(text)
                .results()
                .map(MatchResult::group)
                .map(UUID::fromString)
                .distinct()
                .toList();
        return ids.size() == 1 ? Optional.of(ids.get(0)) : EventIds.parse(bare(text));
    }

    public static UUID requireId(String text) {
        return id(text).orElseGet(() -> EventIds.require(text));
    }

    private static boolean isUnseen(int c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || Character.getType(c) == Character.FORMAT;
    }

    private static String without(String text, IntPredicate before, IntPredicate after) {
        int start = 0;
        int end = text.length();
        while (start < end && before.test(text.charAt(start))) {
            start++;
        }
        while (start < end && after.test(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }
}
