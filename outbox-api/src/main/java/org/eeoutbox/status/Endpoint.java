package org.eeoutbox.status;

import static java.util.Objects.requireNonNullElse;

import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Picks one of a topic's lanes.
 *
 * @param name a consumer's or a receiver's, or a destination as the settings spell it, such as {@code queue:orders}
 */
public record Endpoint(Kind kind, String name) implements Serializable {
    private static final Pattern TYPED = Pattern.compile("(?is)(?:(queue|topic|jndi)\\s*:\\s*)?(.*)");

    public enum Kind {
        DESTINATION,
        CONSUMER,
        RECEIVER
    }

    /** A destination without its kind is a queue. */
    public Endpoint {

        Matcher typed = TYPED.matcher(name);
        if (kind == Kind.DESTINATION && !name.equals("none") && typed.matches()) {
            name = requireNonNullElse(typed.group(1), "queue").toLowerCase(Locale.ROOT) + ":" + typed.group(2);
        }
    }

    public static Endpoint destination(String name) {
        return new Endpoint(Kind.DESTINATION, name);
    }

    public static Endpoint consumer(String name) {
        return new Endpoint(Kind.CONSUMER, name);
    }

    public static Endpoint receiver(String name) {
        return new Endpoint(Kind.RECEIVER, name);
    }

    /** Its name if it is of this kind. */
    public @Nullable String as(Kind wanted) {
        return kind == wanted ? name : null;
    }

    /** As in "consumer stock". */
    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + " " + name;
    }
}
