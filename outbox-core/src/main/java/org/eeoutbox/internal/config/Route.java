package org.eeoutbox.internal.config;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.wire.DestinationName;
import org.jspecify.annotations.Nullable;

/**
 * Where and how a topic is sent.
 *
 * @param destination the name of the queue or JMS topic, or {@code jndi:} and its JNDI name; empty if the kind is NONE
 * @param groupBy what a message group is made of: {@code key}, {@code type}, {@code tenant} or header names; empty for
 *     no groups
 * @param mayDrop whether it is sent to even if the broker says that it will not keep a message
 * @param format null leaves it to an event's capture, and else to the default
 */
public record Route(
        Kind kind,
        String destination,
        String transport,
        @Nullable String converter,
        List<String> groupBy,
        boolean mayDrop,
        @Nullable Format format) {
    public static final String DEFAULT_TRANSPORT = "default";

    public static final Route NOWHERE = new Route(Kind.NONE, "", DEFAULT_TRANSPORT, null, List.of(), false);

    /** No scheme but {@code java:}, since a lookup of a URL can load and run what another host offers. */
    private static final Pattern JNDI = Pattern.compile("jndi:((?:java:)?[^:\\s]+)");

    public enum Kind {
        QUEUE,
        TOPIC,
        /** Events go to the log and no further. */
        NONE
    }

    public Route(
            Kind kind,
            String destination,
            String transport,
            @Nullable String converter,
            List<String> groupBy,
            boolean mayDrop) {
        this(kind, destination, transport, converter, groupBy, mayDrop, null);
    }

    /** The destination as the settings spell it. */
    public String label() {
        if (kind == Kind.NONE) {
            return "none";
        }
        return jndiName(destination).isPresent()
                ? destination
                : kind.name().toLowerCase(Locale.ROOT) + ":" + destination;
    }

    /** The same way of sending, for a resend. It may drop messages only where this route may. */
    public Route resentTo(Route other) {
        return new Route(
                other.kind,
                other.destination,
                transport,
                converter,
                groupBy,
                mayDrop && label().equals(other.label()),
                format);
    }

    /** The same way of sending, to another's destination. */
    public Route to(Route other) {
        return new Route(other.kind, other.destination, transport, converter, groupBy, mayDrop, format);
    }

    /** The same way of sending, to the destination that has this {@link #label}. */
    public Route to(String label) {
        Kind to = label.equals("none") ? Kind.NONE : label.startsWith("topic:") ? Kind.TOPIC : Kind.QUEUE;
        String name =
                to == Kind.NONE ? "" : label.startsWith("jndi:") ? label : label.substring(label.indexOf(':') + 1);
        return new Route(to, name, transport, converter, groupBy, mayDrop, format);
    }

    /** A queue, because a JMS topic without subscribers drops messages. */
    public static Route defaultFor(String topic) {
        return new Route(Kind.QUEUE, topic, DEFAULT_TRANSPORT, null, List.of("key"), false);
    }

    /** The JNDI name in a destination that is given by one. */
    public static Optional<String> jndiName(String destination) {
        Matcher name = JNDI.matcher(destination);
        return name.matches() ? Optional.of(name.group(1)) : Optional.empty();
    }

    /** Reads a destination that an operator has typed. An Artemis queue may be named as {@code address::queue}. */
    public static Route typed(String destination) {
        DestinationName typed = DestinationName.parse(destination)
                .orElseThrow(() -> new OutboxException(
                        "The destination " + Text.quote(destination) + " is not valid: " + DestinationName.FORM));
        return new Route(
                typed.isTopic() ? Kind.TOPIC : Kind.QUEUE, typed.name(), DEFAULT_TRANSPORT, null, List.of(), false);
    }
}
