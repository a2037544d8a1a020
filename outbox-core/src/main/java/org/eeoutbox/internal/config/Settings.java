package org.eeoutbox.internal.config;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.intake.Serializer;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/**
 * Every setting, validated.
 *
 * @param dataSource the JNDI name of the JTA data source
 * @param schema the schema of the tables; null to look where the connections do
 * @param migrate whether this node may change the schema
 * @param source recorded on each event that this application publishes
 * @param node this node's name in leases and attempts
 * @param brokers by transport name
 * @param routes by topic, one for each destination; only those that this application configures
 * @param oidc null with any other login
 * @param users by their names in lower case
 */
public record Settings(
        String dataSource,
        @Nullable String schema,
        boolean migrate,
        String source,
        String node,
        int maxPayloadBytes,
        RelaySettings relay,
        HistorySettings history,
        Map<String, Broker> brokers,
        Map<String, List<Route>> routes,
        HandlerSettings handlers,
        List<ReceiverSettings> receivers,
        List<CaptureSettings> captures,
        Login login,
        @Nullable OidcSettings oidc,
        Map<String, User> users) {

    /**
     * Reads the settings.
     *
     * @throws OutboxException listing every setting that is wrong or unknown
     */
    public static Settings read(Config config, String application) {
        return read(config.getPropertyNames(), name -> value(config.getConfigValue(name)), application);
    }

    /** As {@link #read(Config, String)}, from plain properties. */
    public static Settings read(Map<String, String> properties, String application) {
        return read(properties.keySet(), name -> Optional.ofNullable(properties.get(name)), application);
    }

    private static Settings read(
            Iterable<String> names, Function<String, Optional<String>> values, String application) {
        var in = new SettingsReader(names, values);
        var relay = RelaySettings.read(in);
        var brokers = RouteSettings.brokers(in, relay.enabled());
        Login login = Login.read(in);
        List<ReceiverSettings> receivers = ReceiverSettings.readAll(in, brokers, relay.enabled());
        var settings = new Settings(
                in.get("datasource", "jdbc/outbox", Values::dataSource),
                in.find("schema.name", Values::name).orElse(null),
                in.get("schema.migrate", "true", Values::flag),
                in.get("source", Serializer.sourceOf(application), Values::uri),
                in.find("node", Values::name).orElseGet(() -> defaultNode(application)),
                in.get("payload.max-size", "4 MiB", Values.size("1 KiB", "12 MiB")),
                relay,
                HistorySettings.read(in),
                brokers,
                RouteSettings.routes(in, brokers, relay.enabled()),
                HandlerSettings.read(in),
                receivers,
                CaptureSettings.readAll(in, receivers),
                login,
                OidcSettings.read(in, login),
                User.readAll(in));
        in.finish();
        return settings;
    }

    /** Reads that one setting, and leaves any mistake for {@link #read} to report. */
    public static Login login(Config config) {
        return Login.read(new SettingsReader(config.getPropertyNames(), name -> value(config.getConfigValue(name))));
    }

    /** A variable is taken as it is: expanding expressions would alter a password with a backslash or "${" in it. */
    private static Optional<String> value(ConfigValue found) {
        String raw = found.getRawValue();
        return Optional.ofNullable(raw != null && System.getenv().containsValue(raw) ? raw : found.getValue());
    }

    private static String defaultNode(String application) {
        // The JVM's name is pid@host.
        String jvm = ManagementFactory.getRuntimeMXBean().getName();
        return Text.line(application + "/" + jvm, EventRules.MAX_NAME_LENGTH);
    }

    /** The receivers and captures that this node runs. */
    public List<ReceiverSettings> sources() {
        return relay.enabled()
                ? Stream.concat(receivers.stream(), captures.stream().map(CaptureSettings::receiver))
                        .toList()
                : List.of();
    }

    /** Finds a user, whatever the case of the name. */
    public Optional<User> user(String name) {
        return Optional.ofNullable(users.get(User.fold(name)));
    }

    /** The tenants to which a login is limited, if it is. A limit for a name that is spelt almost alike applies too. */
    public Optional<Set<String>> tenantsOf(String login) {
        List<User> meant = user(login)
                .map(List::of)
                .orElseGet(() -> users.values().stream()
                        .filter(user -> user.mayMean(login))
                        .toList());
        return meant.stream()
                .flatMap(user -> Stream.ofNullable(user.tenants()))
                .reduce((some, others) ->
                        some.stream().filter(others::contains).collect(Collectors.toUnmodifiableSet()));
    }

    /** Leaves out the passwords. */
    @Override
    public String toString() {
        return "Settings[" + node + ", " + dataSource + ", " + brokers + "]";
    }
}
