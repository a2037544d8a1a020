package org.eeoutbox.internal.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/** Reads the brokers and the routes. */
final class RouteSettings {
    private static final Pattern ARTEMIS_URL = Pattern.compile("(?i)\\(?tcp://[^\\s@]+");
    private static final Pattern OTHER_URL = Pattern.compile("(?i)(?!tcp:)[a-z][a-z0-9+.-]*://.+");
    private static final Pattern DESTINATION = Pattern.compile("(?i)(queue|topic)\\s*:\\s*(\\S.*)");
    private static final Pattern JNDI_DESTINATION =
            Pattern.compile("(?i)(?:(?:queue|topic)\\s*:\\s*)?(?:jndi\\s*:\\s*|(?=java:))(.*)");
    private static final Pattern NEXT_DESTINATION = Pattern.compile("(?i)[\\s;](queue|topic|jndi)\\s*:");
    private static final String COMMA = "[\\h\\v]*,[\\h\\v]*";
    private static final String NONE = "none";

    private RouteSettings() {}

    static Map<String, Broker> brokers(SettingsReader in, boolean required) {
        var brokers = new TreeMap<String, Broker>();
        broker(in, "broker", required).ifPresent(broker -> brokers.put(Route.DEFAULT_TRANSPORT, broker));
        for (String name : in.groups("transport", "rename one", "url", "user", "password", "id")) {
            broker(in, "transport." + name, true).ifPresent(broker -> brokers.put(transportName(name), broker));
        }
        return Collections.unmodifiableMap(brokers);
    }

    private static Optional<Broker> broker(SettingsReader in, String prefix, boolean required) {
        String key = "outbox." + prefix + ".url";
        String user = in.find(prefix + ".user", Function.identity()).orElse(null);
        String password = in.secret(prefix + ".password").orElse(null);
        String id = in.find(prefix + ".id", Values::name).orElse(null);
        Prefix destinations = Prefix.read(in);
        String url = in.secret(prefix + ".url").map(String::strip).orElse("");
        if (url.isEmpty()) {
            if (required) {
                in.refuse(
                        key + " is not set; set it to " + Broker.FORMS
                                + ". If only this application's handlers get its events, set it to none. On a node that only publishes, set outbox.relay.enabled=false");
            }
        } else if (Values.decoration(url).isPresent()) {
            in.refuse(key + ": " + Values.decoration(url).orElseThrow());
        } else if (url.matches("[\\w.-]+:\\d+(\\s*,.*)?")) {
            in.refuse(key + " has no scheme; start it with kafka:// for Kafka, or with tcp:// for Artemis");
        } else if (ARTEMIS_URL.matcher(url).matches()) {
            return Optional.of(new Broker(url.replaceAll("(?i)tcp://", "tcp://"), user, password, id, destinations));
        } else if (url.matches("(?i)jndi\\s*:\\s*\\S+")) {
            return Optional.of(new Broker("jndi:" + url.split(":", 2)[1].strip(), user, password, id, destinations));
        } else if (OTHER_URL.matcher(url).matches()) {
            String[] parts = url.split(":", 2);
            return Optional.of(
                    new Broker(parts[0].toLowerCase(Locale.ROOT) + ":" + parts[1], user, password, id, destinations));
        } else if (!url.equalsIgnoreCase(NONE)) {
            in.refuse(
                    key + " must be " + Broker.FORMS + ", with any login in outbox." + prefix + ".user and .password");
        }
        return Optional.empty();
    }

    static Map<String, List<Route>> routes(SettingsReader in, Map<String, Broker> brokers, boolean relays) {
        var routes = new TreeMap<String, List<Route>>();
        for (String name : in.groups(
                "route",
                "rename one, and give its topic in outbox.route.<name>.topic",
                "topic",
                "destination",
                "transport",
                "converter",
                "group-by",
                "may-drop",
                "format")) {
            String prefix = "route." + name;
            String topic = topic(in, prefix, name);
            List<Route> destinations = in.find(prefix + ".destination", RouteSettings::destinations)
                    .orElse(List.of(Route.defaultFor(topic)));
            List<String> transports = in.find(
                            prefix + ".transport", value -> transportNames(value, destinations.size()))
                    .orElse(List.of());
            String converter = in.find(prefix + ".converter", Values::name).orElse(null);
            List<String> groupBy = in.get(prefix + ".group-by", "key", RouteSettings::groupBy);
            boolean mayDrop = in.get(prefix + ".may-drop", "false", Values::flag);
            Format format = in.find(prefix + ".format", Format::parse).orElse(null);
            var route = new ArrayList<Route>();
            for (Route to : destinations) {
                String transport = transports.isEmpty()
                        ? Route.DEFAULT_TRANSPORT
                        : transports.get(route.size() % transports.size());
                if (relays && !transports.isEmpty()) {
                    requireBroker(in, prefix, transport, brokers);
                }
                requireJndiBroker(in, prefix + ".destination", to, brokers.get(transport));
                route.add(new Route(to.kind(), to.destination(), transport, converter, groupBy, mayDrop, format));
            }
            if (route.stream().distinct().count() < route.size()) {
                in.refuse("outbox." + prefix + ".destination: name each destination once for each transport");
            }
            if (routes.put(topic, List.copyOf(route)) != null) {
                in.refuse("Two routes are for the topic " + Text.quote(topic) + "; remove one");
            }
        }
        return Collections.unmodifiableMap(routes);
    }

    static String topic(SettingsReader in, String prefix, String name) {
        String topic = in.find(prefix + ".topic", Function.identity()).orElse(name);
        try {
            EventRules.checkTopic(topic);
        } catch (OutboxException e) {
            in.refuse("outbox." + prefix + ": " + e.getMessage());
        }
        return topic;
    }

    static void requireBroker(SettingsReader in, String prefix, String transport, Map<String, Broker> brokers) {
        if (!brokers.containsKey(transport)) {
            in.refuse(
                    transport.equals(Route.DEFAULT_TRANSPORT)
                            ? "outbox." + prefix + " needs a broker, but outbox.broker.url names none"
                            : "outbox.%s.transport names %s, but outbox.transport.%s.url is not set"
                                    .formatted(prefix, Text.quote(transport), transport));
        }
    }

    static void requireJndiBroker(SettingsReader in, String key, Route route, @Nullable Broker broker) {
        if (Route.jndiName(route.destination()).isPresent()
                && broker != null
                && !broker.scheme().equals("jndi")) {
            in.refuse(
                    "outbox.%s is a JNDI name, which only a jndi: broker can use; for %s write queue:<name> or topic:<name>"
                            .formatted(key, broker));
        }
    }

    private static List<String> transportNames(String value, int destinations) {
        List<String> names = Stream.of(value.split(COMMA, -1))
                .map(RouteSettings::transportName)
                .toList();
        if (names.size() != 1 && names.size() != destinations) {
            throw new IllegalArgumentException(
                    "name one transport, or one for each destination, with default for that of outbox.broker.url");
        }
        return names;
    }

    private static List<Route> destinations(String value) {
        List<Route> all = Stream.of(value.split(COMMA))
                .filter(one -> !one.isBlank())
                .map(RouteSettings::destination)
                .toList();
        if (all.isEmpty() || (all.size() > 1 && all.stream().anyMatch(one -> one.kind() == Route.Kind.NONE))) {

            throw new IllegalArgumentException("write none, or a list of destinations without it");
        }
        return all;
    }

    // An environment variable cannot spell a name's case or punctuation.
    static String transportName(String name) {
        return SettingsReader.fold(Values.name(name));
    }

    static Route destination(String value) {
        if (value.equalsIgnoreCase(NONE)) {
            return Route.NOWHERE;
        }
        Matcher jndi = JNDI_DESTINATION.matcher(value);
        if (jndi.matches()) {
            String destination = Values.name("jndi:" + jndi.group(1));
            if (Route.jndiName(destination).isEmpty()) {
                throw new IllegalArgumentException(
                        "write a JNDI name of this server's, such as jndi:java:app/jms/Orders");
            }
            // What is bound there says itself whether it is a queue or a topic.
            return new Route(Route.Kind.QUEUE, destination, Route.DEFAULT_TRANSPORT, null, List.of(), false);
        }
        Matcher matcher = DESTINATION.matcher(value);
        if (!matcher.matches()) {
            throw new IllegalArgumentException("write queue:<name>, topic:<name>, jndi:<JNDI name> or none");
        }
        if (NEXT_DESTINATION.matcher(matcher.group(2)).find()) {
            throw new IllegalArgumentException("put a comma between destinations");
        }
        var kind = Route.Kind.valueOf(matcher.group(1).toUpperCase(Locale.ROOT));
        return new Route(kind, Values.name(matcher.group(2)), Route.DEFAULT_TRANSPORT, null, List.of(), false);
    }

    private static List<String> groupBy(String value) {
        if (value.equalsIgnoreCase(NONE)) {
            return List.of();
        }
        List<String> parts = Stream.of(Values.name(value).split(",", -1))
                .map(String::strip)
                .map(part -> part.matches("(?i)key|type|tenant") ? part.toLowerCase(Locale.ROOT) : part)
                .toList();
        if (!parts.contains("key") || !parts.stream().allMatch(part -> part.matches("[A-Za-z][\\w.:/-]*"))) {
            throw new IllegalArgumentException(
                    "write none, or key followed by any of type, tenant and header names, such as key,type");
        }
        return parts;
    }
}
