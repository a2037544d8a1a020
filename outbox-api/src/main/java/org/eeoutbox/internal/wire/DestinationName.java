package org.eeoutbox.internal.wire;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A queue or a JMS topic, as people write it. An Artemis queue may be named as {@code address::queue}. */
public record DestinationName(boolean isTopic, String name) {
    public static final String FORM =
            "write queue:<name> or topic:<name>, with the characters A-Z a-z 0-9 . _ - / in the name";

    private static final Pattern TYPED =
            Pattern.compile("(?i)(?:(queue|topic)\\s*:\\s*)?(\\w[\\w./-]{0,199}(?:::[\\w./-]{1,200})?)");

    /** A bare name is a queue's. Empty for what is no name, or is one of the broker's own. */
    public static Optional<DestinationName> parse(String text) {
        Matcher typed = TYPED.matcher(text.strip());
        return typed.matches() && !typed.group(2).startsWith("activemq.")
                ? Optional.of(new DestinationName("topic".equalsIgnoreCase(typed.group(1)), typed.group(2)))
                : Optional.empty();
    }

    /** Reads what {@link #toString} has written, whatever the name is. */
    public static DestinationName of(String label) {
        return new DestinationName(label.startsWith("topic:"), label.replaceFirst("^(queue|topic):", ""));
    }

    @Override
    public String toString() {
        return (isTopic ? "topic:" : "queue:") + name;
    }
}
