package org.eeoutbox.internal.web;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes a text through a browser's text area unchanged. A browser alters line ends, control characters and no-break
 * spaces, so these are shown as codes such as ⟦U+00A0⟧.
 */
public record TextArea(String original) {
    private static final Pattern FRAGILE =
            Pattern.compile("[\\p{Cc}\\u00A0\\uFEFF\\uFFFE\\uFFFF\\u202A-\\u202E\\u2066-\\u2069⟦&&[^\\t\\n]]");
    private static final Pattern CODE = Pattern.compile("⟦U\\+(\\p{XDigit}{4})⟧");
    private static final Pattern BARE_LINE_FEED = Pattern.compile("(?<!\\r)\\n");

    public String shown() {
        return FRAGILE.matcher(endsLinesInCrlf() ? original.replace("\r\n", "\n") : original)
                .replaceAll(found -> "⟦U+%04X⟧".formatted((int) found.group().charAt(0)));
    }

    /** The text that an edit of {@link #shown} stands for. */
    public String meant(String typed) {
        return CODE.matcher(typed.replaceAll("\\r\\n?|\\n", endsLinesInCrlf() ? "\r\n" : "\n"))
                .replaceAll(code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
    }

    private boolean endsLinesInCrlf() {
        return original.contains("\r\n") && !BARE_LINE_FEED.matcher(original).find();
    }
}
