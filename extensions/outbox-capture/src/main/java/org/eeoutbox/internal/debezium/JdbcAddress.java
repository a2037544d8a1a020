package org.eeoutbox.internal.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.tail.TailSettings;

/** Finds where a SQL database is: by the capture's URL, or else by the connector's settings, or else by the outbox's own pool. */
final class JdbcAddress {
    private static final Pattern URL =
            Pattern.compile("(?i)jdbc:\\w+://([\\w.-]+|\\[[0-9a-f:]+])(?::(\\d+))?(?:/([^?]*))?(?:\\?(.*))?");

    private JdbcAddress() {}

    /**
     * Returns the connector's settings with the address and the login.
     *
     * @param tls names the connector's setting for a parameter of the URL, if it has one
     */
    static Map<String, String> addTo(
            Map<String, String> given, TailSettings settings, int defaultPort, Function<String, Optional<String>> tls) {
        var config = new HashMap<>(given);
        if (settings.url() != null || !given.containsKey("database.hostname")) {
            Matcher url = URL.matcher(requireNonNullElse(settings.url(), settings.poolUrl()));
            if (!url.matches()) {
                throw new OutboxException(
                        "Set " + settings.key("url")
                                + " to the JDBC URL of the one server whose log is to be read, such as jdbc:postgresql://host:5432/database");
            }
            config.put("database.hostname", url.group(1));
            config.put("database.port", requireNonNullElse(url.group(2), Integer.toString(defaultPort)));
            config.put("database.dbname", decode(requireNonNullElse(url.group(3), "")));
            for (String pair : requireNonNullElse(url.group(4), "").split("&", -1)) {
                String[] parts = pair.split("=", 2);
                Optional<String> name =
                        parts[0].matches("user|password") ? Optional.of("database." + parts[0]) : tls.apply(parts[0]);
                name.ifPresent(setting -> config.put(setting, parts.length < 2 ? "true" : decode(parts[1])));
            }
        }
        config.putIfAbsent("database.user", settings.poolUser());
        Optional.ofNullable(settings.user()).ifPresent(user -> config.put("database.user", user));
        Optional.ofNullable(settings.password()).ifPresent(password -> config.put("database.password", password));
        return config;
    }

    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            // The cause quotes a part of the value, which may be a password.
            throw new OutboxException("The JDBC URL of a capture's database has a % that is not written %25");
        }
    }
}
