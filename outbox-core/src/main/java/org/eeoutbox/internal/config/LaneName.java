package org.eeoutbox.internal.config;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Endpoint;

/**
 * What a lane is stored under.
 *
 * @param target empty for the topic's own lane; else as in {@code consumer:stock}, {@code receiver:orders} or {@code queue:audit}
 */
public record LaneName(String topic, String target) {
    /** No valid topic has it, and it sorts a topic's lanes right after the topic. */
    public static final String SEPARATOR = " > ";

    private static final Pattern FURTHER =
            Pattern.compile("(?s)([\\w.-]+)" + SEPARATOR + "((?:consumer|receiver|queue|topic|jndi):.+)");
    private static final String CONSUMER = "consumer:";
    private static final String RECEIVER = "receiver:";

    public static LaneName own(String topic) {
        return new LaneName(topic, "");
    }

    /** For a destination, the name that its lane has unless it is the topic's own. */
    public static LaneName of(String topic, Endpoint endpoint) {
        return new LaneName(topic, target(endpoint));
    }

    public static String target(Endpoint endpoint) {
        return switch (endpoint.kind()) {
            case DESTINATION -> endpoint.name();
            case CONSUMER -> CONSUMER + endpoint.name();
            case RECEIVER -> RECEIVER + endpoint.name();
        };
    }

    public static LaneName parse(String key) {
        Matcher further = FURTHER.matcher(key);
        return further.matches() ? new LaneName(further.group(1), further.group(2)) : own(key);
    }

    /** As the column {@code topic} of the lanes' tables has it. */
    public String key() {
        return isOwn() ? topic : topic + SEPARATOR + target;
    }

    public boolean isOwn() {
        return target.isEmpty();
    }

    public boolean isConsumer() {
        return target.startsWith(CONSUMER);
    }

    public boolean isReceiver() {
        return target.startsWith(RECEIVER);
    }

    public boolean isDestination() {
        return !isConsumer() && !isReceiver();
    }

    /** Empty for the topic's own lane, whose destination is in its route. */
    public Optional<Endpoint> endpoint() {
        String name = target.substring(target.indexOf(':') + 1);
        return isOwn()
                ? Optional.empty()
                : Optional.of(
                        isConsumer()
                                ? Endpoint.consumer(name)
                                : isReceiver() ? Endpoint.receiver(name) : Endpoint.destination(target));
    }

    /** For a log line or a trouble. */
    @Override
    public String toString() {
        return Text.quote(topic)
                + endpoint().map(endpoint -> " (" + endpoint + ")").orElse("");
    }
}
