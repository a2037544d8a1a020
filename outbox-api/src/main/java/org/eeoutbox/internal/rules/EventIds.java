package org.eeoutbox.internal.rules;

import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;

/** Reads an event id as it is pasted from logs and tools: in either case, quoted, in braces, or without hyphens. */
public final class EventIds {
    private static final Pattern ID = Pattern.compile(
            "(?iU)[\\s\"'{]*(?:urn:uuid:)?([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})[\\s\"'},]*");

    private EventIds() {}

    public static Optional<UUID> parse(String text) {
        // A capture asks this of every row, and the pattern is slow.
        if (isPlain(text)) {
            return Optional.of(UUID.fromString(text));
        }
        Matcher id = ID.matcher(text);
        return id.matches() ? Optional.of(UUID.fromString(id.replaceFirst("$1-$2-$3-$4-$5"))) : Optional.empty();
    }

    private static boolean isPlain(String text) {
        boolean plain = text.length() == 36;
        for (int index = 0; plain && index < 36; index++) {
            boolean hyphen = index == 8 || index == 13 || index == 18 || index == 23;
            plain = hyphen ? text.charAt(index) == '-' : HexFormat.isHexDigit(text.charAt(index));
        }
        return plain;
    }

    public static UUID require(String text) {
        return parse(text)
                .orElseThrow(() -> new OutboxException(Text.quote(text) + " is not an event id, which is a UUID"));
    }
}
