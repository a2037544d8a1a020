package org.eeoutbox.internal.config;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eeoutbox.internal.rules.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * One way in from a broker or from another outbox.
 *
 * @param from the queue or JMS topic with its transport; for a feed, the destination is its URL
 * @param token that of the feed; null for a broker
 * @param maxAhead how many events may wait for the topic's foremost consumer before receiving waits too
 */
public record ReceiverSettings(
        String name, String topic, Route from, @Nullable String token, int maxAhead, Prefix prefix) {
    /** The transport of a feed. */
    public static final String FEED = "(feed)";

    /** The transport of a capture. */
    public static final String CAPTURE = "(capture)";

    static List<ReceiverSettings> readAll(SettingsReader in, Map<String, Broker> brokers, boolean relays) {
        var all = new ArrayList<ReceiverSettings>();
        for (String name : in.groups("receive", "rename one", "from", "topic", "transport", "token", "max-ahead")) {
            String prefix = "receive." + name;
            String topic = RouteSettings.topic(in, prefix, name);
            Optional<String> transport = in.find(prefix + ".transport", RouteSettings::transportName);
            String token = in.secret(prefix + ".token").map(String::strip).orElse(null);
            int maxAhead = in.get(prefix + ".max-ahead", "10000", Values.number(1, 1_000_000));
            Optional<Route> from = from(in, prefix, transport.orElse(Route.DEFAULT_TRANSPORT));
            if (from.isEmpty()) {
                continue;
            }
            // A feed has names without it.
            Prefix destinations = token == null ? Prefix.read(in) : new Prefix("");
            var receiver = new ReceiverSettings(name, topic, from.get(), token, maxAhead, destinations);
            if (receiver.isFeed() != (token != null) || (receiver.isFeed() && transport.isPresent())) {
                in.refuse("outbox." + prefix + ": a feed needs a token and no transport, and a broker takes no token");
            } else if (token != null && !token.matches("[\\w.~+/=-]+")) {
                in.refuse(
                        "outbox." + prefix + ".token is not a token; give it alone, without quotes or the word Bearer");
            } else if (name.length() > 100 || !name.matches("[\\w.-]+")) {
                in.refuse("outbox." + prefix + ": name a receiver with up to 100 of the characters A-Z a-z 0-9 . _ -");
            } else if (all.stream()
                    .anyMatch(other -> other.from.equals(receiver.from)
                            && other.from.kind() == Route.Kind.QUEUE
                            && !other.isFeed())) {
                in.refuse("Two receivers would share " + receiver.from.label()
                        + "; one is enough for any number of consumers");
            } else if (!receiver.isFeed() && relays) {
                RouteSettings.requireBroker(in, prefix, receiver.from.transport(), brokers);
                RouteSettings.requireJndiBroker(
                        in, prefix + ".from", receiver.from, brokers.get(receiver.from.transport()));
            }
            all.add(receiver);
        }
        return List.copyOf(all);
    }

    private static Optional<Route> from(SettingsReader in, String prefix, String transport) {
        String given = in.secret(prefix + ".from").orElse("");
        // A feed's URL is stored and shown to viewers, and the message for a wrong value would quote it.
        if (given.isBlank()
                || given.matches("(?is).*(//[^/]*@|//[^/:\\[]*:(?!\\d+/).*@|eeo_).*")
                || hasSecretParameter(given)) {
            in.refuse(
                    "outbox.%1$s.from must be queue:<name>, topic:<name>, or a feed's URL with its token in outbox.%1$s.token"
                            .formatted(prefix));
            return Optional.empty();
        }
        return in.find(prefix + ".from", value -> {
            if (value.matches("(?i)https?://.*")) {
                return new Route(Route.Kind.QUEUE, feed(value), FEED, null, List.of(), false);
            }
            if (value.contains(",") || !value.matches("(?is)(queue|topic|jndi|java)\\s*:.*")) {
                throw new IllegalArgumentException(
                        "write one queue:<name>, topic:<name> or jndi:<JNDI name>, or the URL of another outbox's feed");
            }
            return new Route(Route.Kind.QUEUE, "", transport, null, List.of(), false)
                    .to(RouteSettings.destination(value));
        });
    }

    private static boolean hasSecretParameter(String url) {
        return Stream.of(url.split("[?&;#]")).skip(1).anyMatch(pair -> Secrets.isSecretName(pair.split("=", 2)[0]));
    }

    private static String feed(String value) {
        URI url = URI.create(value);
        if (url.getRawAuthority() == null
                || !url.getRawPath().matches(".*/v1/events/?")
                || url.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    "write the feed's whole URL, such as https://shop/outbox/v1/events?topic=payments");
        }
        return value.replaceFirst("/v1/events/(\\?|$)", "/v1/events$1");
    }

    public boolean isFeed() {
        return from.transport().equals(FEED);
    }

    public boolean isCapture() {
        return from.transport().equals(CAPTURE);
    }

    /** Where it takes its messages from. Its position belongs to this text. */
    public String address() {
        return isFeed() || isCapture() ? from.destination() : from.label();
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
        return address();
    }
}
