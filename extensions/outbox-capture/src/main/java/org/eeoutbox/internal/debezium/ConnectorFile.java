package org.eeoutbox.internal.debezium;

import jakarta.json.JsonException;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.tail.TailSettings;

/** Reads the settings of a Debezium connector, as Kafka Connect's JSON or as properties. */
final class ConnectorFile {
    /** What reaches the database or shapes a record. The guarantees rest on the rest, which is therefore ours. */
    private static final Pattern TAKEN = Pattern.compile(
            "connector\\.class|topic\\.prefix|slot\\.(name|failover)|publication\\.name|(transforms|predicates|(key|value|header)\\.converter)(\\..*)?"
                    + "|(database|driver|mongodb)\\.(?!(in|ex)clude\\.|server\\.id|allow\\.offset|connection\\.string).*|column\\.(?!(in|ex)clude\\.).*"
                    + "|(decimal|binary|hstore|interval|bigint\\.unsigned)\\.handling\\.mode|time\\.precision\\.mode|.*\\.adjustment\\.mode"
                    + "|extended\\.headers\\.enabled|include\\.unknown\\.datatypes");

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{\\w+:");

    private ConnectorFile() {}

    /** Empty if the capture names none. */
    static Map<String, String> read(TailSettings settings) {
        Path file = settings.connector();
        if (file == null) {
            return Map.of();
        }
        String where = settings.key("connector") + " names " + Text.quote(file.toString());
        Map<String, String> all = load(file, where);
        for (String list : List.of("table.include.list", "collection.include.list")) {
            if (!all.getOrDefault(list, settings.table())
                    .replaceAll("[\\\\^\\s]|\\$$", "")
                    .equalsIgnoreCase(settings.table())) {
                throw new OutboxException(
                        "%s, whose %s is not just %s. In that connector's place, the capture would pass over the changes of the others"
                                .formatted(where, list, settings.table()));
            }
        }
        for (String needed : List.of("transforms", "key.converter", "value.converter")) {
            if (!all.containsKey(needed)) {
                throw new OutboxException(
                        where + ", which has no " + needed
                                + ". Add it as Kafka Connect has it; where a connector names no converter, the worker's applies");
            }
        }
        all.keySet()
                .removeIf(name -> !TAKEN.matcher(name).matches()
                        || (settings.user() != null && name.matches("(database|mongodb)\\.user"))
                        || (settings.password() != null && name.matches("(database|mongodb)\\.password")));
        all.forEach((name, value) -> {
            if (PLACEHOLDER.matcher(value).find()) {
                throw new OutboxException(where + ", whose " + name
                        + " is a placeholder that only Kafka Connect fills in. Write its value there, or set "
                        + settings.key("user") + " and .password");
            }
        });
        return all;
    }

    private static Map<String, String> load(Path file, String where) {
        var all = new TreeMap<String, String>();
        try {
            String text = Files.readString(file).replaceFirst("^\uFEFF", "").strip();
            if (text.startsWith("{")) {
                JsonObject json = Position.read(text);
                (json.get("config") instanceof JsonObject config ? config : json).forEach((name, value) -> {
                    if (!value.equals(JsonValue.NULL)) {
                        all.put(
                                name,
                                value instanceof JsonString string
                                        ? string.getString().strip()
                                        : value.toString());
                    }
                });
            } else {
                var properties = new Properties();
                properties.load(new StringReader(text));
                properties
                        .stringPropertyNames()
                        .forEach(name ->
                                all.put(name, properties.getProperty(name).strip()));
            }
        } catch (IOException e) {
            throw new OutboxException(where + ", which cannot be read as a file of UTF-8 text", e);
        } catch (JsonException | IllegalArgumentException e) {
            // Its message could quote a password.
            throw new OutboxException(where + ", which is neither valid JSON nor a properties file");
        }
        return all;
    }
}
