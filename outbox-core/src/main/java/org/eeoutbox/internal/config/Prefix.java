package org.eeoutbox.internal.config;

import java.util.LinkedHashMap;
import java.util.function.UnaryOperator;
import org.eeoutbox.internal.wire.DestinationName;
import org.eeoutbox.internal.wire.Wire;
import org.eeoutbox.spi.Incoming;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.Source;

/** What the brokers have before the name of each destination. The application, the tables and the console know names without it. */
public record Prefix(String text) {
    static Prefix read(SettingsReader in) {
        return in.get("destination-prefix", "", Prefix::of);
    }

    private static Prefix of(String value) {
        if (!value.matches("(?!activemq\\.)([A-Za-z0-9][\\w./-]{0,39})?")) {
            throw new IllegalArgumentException(
                    "write up to 40 of the characters A-Z a-z 0-9 . _ - / and start with a letter or digit, as in staging.");
        }
        return new Prefix(value);
    }

    /** A JNDI name stays as it is, since each environment's server binds it. */
    public String add(String name) {
        return Route.jndiName(name).isPresent() ? name : text + name.replace("::", "::" + text);
    }

    public String remove(String name) {
        return name.startsWith(text) ? name.substring(text.length()).replace("::" + text, "::") : name;
    }

    public Source add(Source source) {
        return new Source(
                add(source.name()),
                source.isTopic(),
                text.replaceAll("\\W", "_") + source.subscriber(),
                source.position());
    }

    /** Replies must stay in their environment too. */
    public Outgoing add(Outgoing message) {
        String replyTo = message.envelope().replyTo();
        return replyTo == null
                ? message
                : message.with(message.envelope().withHeader(Wire.REPLY_TO, rename(replyTo, this::add)));
    }

    public Incoming remove(Incoming message) {
        if (!(message.properties().get(Wire.REPLY_TO) instanceof String replyTo)) {
            return message;
        }
        var properties = new LinkedHashMap<>(message.properties());
        properties.put(Wire.REPLY_TO, rename(replyTo, this::remove));
        return new Incoming(properties, message.own(), message.body(), message.flaw());
    }

    private static String rename(String label, UnaryOperator<String> change) {
        DestinationName destination = DestinationName.of(label);
        return new DestinationName(destination.isTopic(), change.apply(destination.name())).toString();
    }

    /** Makes a broker under each prefix count as another, since its queues are others. */
    public String qualify(String broker) {
        return text.isEmpty() ? broker : broker + " with the prefix " + text;
    }
}
