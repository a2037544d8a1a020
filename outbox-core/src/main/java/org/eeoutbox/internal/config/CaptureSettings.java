package org.eeoutbox.internal.config;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.internal.rules.EventRules;
import org.jspecify.annotations.Nullable;

/**
 * One way in from another outbox's table.
 *
 * @param table with its schema, or a collection with its database
 * @param url of MongoDB, or of a database other than the outbox's
 * @param connector the file with the settings of a Debezium connector
 * @param offset where that connector stopped, as JSON
 * @param outboxId the number that Tram's CDC service put into the ids that it made
 * @param format that of its events, where their route names none
 */
public record CaptureSettings(
        String name,
        Kind kind,
        String table,
        @Nullable String url,
        @Nullable String user,
        @Nullable String password,
        @Nullable Path connector,
        @Nullable String offset,
        @Nullable Long outboxId,
        @Nullable Format format) {
    private static final Pattern TABLE = Pattern.compile("(?i)(debezium|tram)\\s*:\\s*([\\w$-]{1,64}\\.[\\w$-]{1,64})");
    private static final Pattern MONGODB =
            Pattern.compile("(?i)(mongodb(?:\\+srv)?)(://[^/@\\s]+)/([\\w-]{1,63}\\.[\\w.-]{1,150})(\\?\\S*)?");
    private static final List<String> FOR_TAILING = List.of("url", "user", "password", "connector", "offset");

    public enum Kind {
        DEBEZIUM,
        MONGODB,
        TRAM
    }

    static List<CaptureSettings> readAll(SettingsReader in, List<ReceiverSettings> receivers) {
        var all = new ArrayList<CaptureSettings>();
        for (String name : in.groups(
                "capture",
                "rename one",
                "from",
                "url",
                "user",
                "password",
                "connector",
                "offset",
                "outbox-id",
                "format")) {
            read(in, name).ifPresent(capture -> {
                if (!name.matches("[A-Za-z0-9][\\w.-]{0,39}") || !EventRules.isTopic(name)) {
                    in.refuse("outbox.capture." + name
                            + ": name a capture with up to 40 of the characters A-Z a-z 0-9 . _ -");
                } else if (receivers.stream()
                        .anyMatch(receiver -> receiver.name().equals(name))) {
                    in.refuse("A capture and a receiver are both named " + name + "; rename one");
                } else if (capture.kind == Kind.TRAM
                        && all.stream().anyMatch(other -> other.toString().equalsIgnoreCase(capture.toString()))) {
                    in.refuse("Two captures would share " + capture + "; remove one");
                }
                all.add(capture);
            });
        }
        return List.copyOf(all);
    }

    private static Optional<CaptureSettings> read(SettingsReader in, String name) {
        String prefix = "capture." + name + ".";
        // These are read as secrets, since the message for a wrong value would quote a URL's password.
        String from =
                in.secret(prefix + "from").orElse("").replace('\u00a0', ' ').strip();
        String url = in.secret(prefix + "url").map(String::strip).orElse(null);
        String user = in.find(prefix + "user", Function.identity()).orElse(null);
        String password = in.secret(prefix + "password").orElse(null);
        Path connector = in.find(prefix + "connector", Path::of).orElse(null);
        String offset = in.secret(prefix + "offset").orElse(null);
        Long outboxId = in.find(prefix + "outbox-id", CaptureSettings::outboxId).orElse(null);
        Format format = in.find(prefix + "format", Format::parse).orElse(null);

        Matcher table = TABLE.matcher(from);
        Matcher mongo = MONGODB.matcher(from);
        if (!table.matches() && !mongo.matches()) {
            in.refuse(
                    "outbox.%1$sfrom must be debezium:<schema.table>, tram:<schema.table> or mongodb://host:27017/<database.collection>, with any login in outbox.%1$suser and .password"
                            .formatted(prefix));
            return Optional.empty();
        }
        Kind kind = mongo.matches() ? Kind.MONGODB : Kind.valueOf(table.group(1).toUpperCase(Locale.ROOT));
        List<String> unused = switch (kind) {
            case DEBEZIUM -> List.of("outbox-id");
            case MONGODB -> List.of("outbox-id", "url");
            case TRAM -> FOR_TAILING;
        };
        unused.stream()
                .filter(attribute -> in.secret(prefix + attribute).isPresent())
                .forEach(attribute -> in.refuse("outbox." + prefix + attribute + " is not for a capture from "
                        + kind.name().toLowerCase(Locale.ROOT)
                        + (kind == Kind.TRAM ? ", which reads through the outbox's own data source" : "")));
        if (kind == Kind.MONGODB) {
            url = mongo.group(1).toLowerCase(Locale.ROOT) + mongo.group(2) + "/"
                    + requireNonNullElse(mongo.group(4), "");
        }
        return Optional.of(new CaptureSettings(
                name,
                kind,
                kind == Kind.MONGODB ? mongo.group(3) : table.group(2),
                url,
                user,
                password,
                connector,
                offset,
                outboxId,
                format));
    }

    private static Long outboxId(String value) {
        if (!value.matches("\\d{1,15}") || Long.parseLong(value) >= 1L << 48) {
            throw new IllegalArgumentException("write the number that the CDC service has as its outbox id");
        }
        return Long.valueOf(value);
    }

    /** A capture is leased, paused and shown as a receiver. Its own topic takes the rows that name no valid one. */
    public ReceiverSettings receiver() {
        var from = new Route(Route.Kind.QUEUE, toString(), ReceiverSettings.CAPTURE, null, List.of(), false);
        return new ReceiverSettings(name, name, from, null, Integer.MAX_VALUE, new Prefix(""));
    }

    /** Its position belongs to this text, so it names no host. */
    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + ":" + table.toLowerCase(Locale.ROOT);
    }
}
