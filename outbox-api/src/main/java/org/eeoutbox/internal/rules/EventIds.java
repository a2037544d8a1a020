package org.eeoutbox.internal.rules;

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
        Matcher id = ID.matcher(text);
        return id.matches() ? Optional.of(UUID.fromString(id.replaceFirst("$1-$2-$3-$4-$5"))) : Optional.empty();
    }

    public static UUID require(String text) {
        return parse(text)
                .orElseThrow(() -> new OutboxException(Text.quote(text) + " is not an event id, which is a UUID"));
    }
}
