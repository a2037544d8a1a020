package org.eeoutbox.internal.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.debezium.config.Configuration;
import io.debezium.embedded.Transformations;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.apache.kafka.connect.storage.StringConverter;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.tail.CapturedRow;
import org.eeoutbox.internal.tail.TailSettings;
import org.jspecify.annotations.Nullable;

/** Turns an inserted row into what its consumers get, with Debezium's own outbox router and Kafka Connect's own converters. */
final class Router implements AutoCloseable {
    private static final String SQL = "io.debezium.transforms.outbox.EventRouter";
    private static final String MONGODB = "io.debezium.connector.mongodb.transforms.outbox.MongoEventRouter";

    /** One that asks a registry can fail for a while, which would park sound rows. */
    private static final Pattern CONVERTERS = Pattern.compile(
            "org\\.apache\\.kafka\\.connect\\.(storage\\.(String|SimpleHeader)|json\\.Json)Converter|io\\.debezium\\.converters\\.(BinaryData|ByteArray)Converter");

    private static final Pattern TRACEPARENT = Pattern.compile("(?m)^traceparent=(\\S+)");

    private final DatabaseLog log;
    private final Transformations transformations;
    private final String traceColumn;
    private final Converter keys;
    private final Converter values;
    private final HeaderConverter headers;
    private final JsonConverter contents = new JsonConverter();
    private final boolean bytesAsTheyAre;

    Router(DatabaseLog log, Map<String, String> given) {
        this.log = log;
        bytesAsTheyAre = given.isEmpty();
        transformations = Untraced.transformations(
                !given.isEmpty()
                        ? given
                        : Map.of("transforms", "outbox", "transforms.outbox.type", log.isExact() ? MONGODB : SQL));
        traceColumn = given.entrySet().stream()
                .filter(setting -> setting.getKey().endsWith(".tracing.span.context.field"))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse("tracingspancontext");
        Configuration config = Configuration.from(given);
        keys = converter(config, "key", Converter.class, StringConverter.class);
        keys.configure(options(config, "key"), true);
        values = converter(config, "value", Converter.class, StringConverter.class);
        values.configure(options(config, "value"), false);
        headers = converter(config, "header", HeaderConverter.class, SimpleHeaderConverter.class);
        headers.configure(options(config, "header"));
        contents.configure(Map.of("schemas.enable", "false"), false);
    }

    /** Refuses what would give other records than the connector gave. */
    static void check(TailSettings settings, DatabaseLog log, Map<String, String> given) {
        given.forEach((name, value) -> {
            if (name.matches("(key|value|header)\\.converter(\\.delegate\\.converter\\.type)?")
                    && !CONVERTERS.matcher(value).matches()) {
                throw new OutboxException(settings.key("connector") + " has the " + name + " " + Text.quote(value)
                        + ". Only the converters for strings, JSON and bytes can be used");
            }
            if (name.endsWith(".additional.placement") && value.matches(".*:\\s*partition.*")) {
                throw new OutboxException(settings.key("connector")
                        + " takes a record's partition from a column, and the outbox always goes by the key");
            }
        });
        if (!given.isEmpty() && !given.containsValue(SQL) && !given.containsValue(MONGODB)) {
            throw new OutboxException(
                    settings.key("connector") + " names a connector without Debezium's outbox router");
        }
        try {
            new Router(log, given).close();
        } catch (IOException | RuntimeException e) {
            throw new OutboxException(
                    settings.key("connector") + " has a transformation or a converter that cannot be set up: "
                            + Failure.of(e).summary());
        }
    }

    /** Whether no other step sees a whole change, which it could pass on to consumers. */
    static boolean takesEveryRowFirst(Map<String, String> given) {
        String first = "transforms."
                + given.getOrDefault("transforms", "").split(",", -1)[0].strip();
        return given.isEmpty() || (SQL.equals(given.get(first + ".type")) && !given.containsKey(first + ".predicate"));
    }

    private static <T> T converter(Configuration config, String part, Class<T> kind, Class<? extends T> otherwise) {
        try {
            return Class.forName(config.getString(part + ".converter", otherwise.getName()))
                    .asSubclass(kind)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static Map<String, String> options(Configuration config, String part) {
        var options = new HashMap<>(config.subset(part + ".converter.", true).asMap());
        options.put("converter.type", part);
        return options;
    }

    /** Returns null if the connector's transformations drop the row. */
    @Nullable
    CapturedRow route(SourceRecord inserted) {
        var change = (Struct) inserted.value();
        Object row = change.get("after");
        try {
            SourceRecord routed = transformations.transform(inserted);
            return routed == null ? null : convert(routed, log.columns(row));
        } catch (RuntimeException e) {
            byte[] content = row instanceof String document
                    ? document.getBytes(UTF_8)
                    : contents.fromConnectData(
                            inserted.topic(), change.schema().field("after").schema(), row);
            return CapturedRow.unreadable(
                    content,
                    "Debezium's router cannot read the row, which is this event's payload: "
                            + Failure.of(e).summary());
        }
    }

    private CapturedRow convert(SourceRecord record, Function<String, @Nullable String> columns) {
        var texts = new LinkedHashMap<String, @Nullable String>();
        for (Header header : record.headers()) {
            texts.put(
                    header.key(),
                    text(headers.fromConnectHeader(record.topic(), header.key(), header.schema(), header.value())));
        }
        Header id = record.headers().lastWithName("id");
        String wireKey = text(keys.fromConnectData(record.topic(), record.keySchema(), record.key()));
        Matcher trace = TRACEPARENT.matcher(requireNonNullElse(columns.apply(traceColumn), ""));
        return new CapturedRow(
                record.topic(),
                id == null || id.value() == null ? null : id.value() instanceof String plain ? plain : texts.get("id"),
                columns.apply("type"),
                record.key() instanceof String || record.key() instanceof Number
                        ? record.key().toString()
                        : wireKey,
                wireKey,
                texts,
                body(record.topic(), record.valueSchema(), record.value()),
                record.timestamp() == null ? null : Instant.ofEpochMilli(record.timestamp()),
                trace.find() ? trace.group(1) : null,
                null);
    }

    /** The converter for strings would give a buffer's description in place of its bytes. */
    private byte @Nullable [] body(String topic, @Nullable Schema schema, @Nullable Object value) {
        if (bytesAsTheyAre && value instanceof ByteBuffer buffer) {
            var bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return bytesAsTheyAre && value instanceof byte[] bytes ? bytes : values.fromConnectData(topic, schema, value);
    }

    private static @Nullable String text(byte @Nullable [] bytes) {
        return bytes == null
                ? null
                : Text.of(bytes).orElseThrow(() -> new OutboxException("Its key or one of its headers is not text"));
    }

    @Override
    public void close() throws IOException {
        transformations.close();
    }
}
