package org.eeoutbox.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import org.eeoutbox.OutboxException;
import org.jspecify.annotations.Nullable;

/** Text that every database stores unchanged, and text that is safe to show. */
public final class Text {
    private static final int QUOTED_LENGTH = 80;
    private static final int REPLACEMENT = 0xFFFD;

    private Text() {}

    /** Refuses text that is empty, too long or not storable. */
    public static void check(String what, @Nullable String text, int maxLength) {
        if (text == null || text.isEmpty()) {
            throw new OutboxException("The " + what + " is empty");
        }
        if (text.length() > maxLength) {
            throw new OutboxException(
                    "The " + what + " has " + text.length() + " characters; the limit is " + maxLength);
        }
        storedSize(what, text);
    }

    /** Returns the size in UTF-8, refusing what PostgreSQL would reject (U+0000) or alter (a lone surrogate). */
    public static long storedSize(String what, String text) {
        long size = text.length();
        for (int index = 0; index < text.length(); index++) {
            char unit = text.charAt(index);
            if (unit == 0 || unit >= 0x80) {
                int c = text.codePointAt(index);
                if (!isStorable(c)) {
                    throw new OutboxException("The %s contains %s at index %s, which cannot be stored as text"
                            .formatted(what, c == 0 ? "U+0000" : "a lone surrogate", index));
                }
                size += c < 0x800 ? 1 : 2;
                index += Character.charCount(c) - 1;
            }
        }
        return size;
    }

    /** Cuts text to a length and makes it storable. */
    public static String clip(String text, int maxLength) {
        if (text.length() <= maxLength && isStorable(text)) {
            return text;
        }
        int end = text.length() <= maxLength ? text.length() : maxLength - 1;
        if (end < text.length() && Character.isHighSurrogate(text.charAt(end - 1))) {
            end--;
        }
        var clipped = new StringBuilder();
        text.substring(0, end).codePoints().forEach(c -> clipped.appendCodePoint(isStorable(c) ? c : REPLACEMENT));
        return end < text.length() ? clipped + "…" : clipped.toString();
    }

    /** Cuts text to a length and keeps it on one line, so that it cannot forge a log entry. */
    public static String line(String text, int maxLength) {
        return clip(text, maxLength).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }

    /** Someone's text, for use inside a message. */
    public static String quote(@Nullable String text) {
        return text == null ? "null" : '"' + line(text, QUOTED_LENGTH) + '"';
    }

    /** Empty unless the bytes are UTF-8 that every database stores. */
    public static Optional<String> of(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        // The replacement character stands for bytes that are not UTF-8, unless it was there.
        boolean whole = text.indexOf(REPLACEMENT) < 0 || Arrays.equals(bytes, text.getBytes(UTF_8));
        return whole && text.indexOf(0) < 0 ? Optional.of(text) : Optional.empty();
    }

    /** The bytes as text if they are that, and otherwise in hex. */
    public static String orHex(byte[] bytes) {
        return of(bytes).orElseGet(() -> HexFormat.of().formatHex(bytes));
    }

    public static boolean isStorable(String text) {
        for (int index = 0; index < text.length(); index++) {
            char unit = text.charAt(index);
            if (unit == 0 || Character.isSurrogate(unit)) {
                return text.codePoints().allMatch(Text::isStorable);
            }
        }
        return true;
    }

    private static boolean isStorable(int c) {
        return c != 0 && (c < Character.MIN_SURROGATE || c > Character.MAX_SURROGATE);
    }
}
