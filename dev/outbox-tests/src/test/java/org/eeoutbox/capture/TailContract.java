package org.eeoutbox.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import jakarta.json.Json;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.transports.KafkaBroker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What holds for every database whose log is tailed. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TailContract<O extends TailedOrigin> extends CaptureContract<O> {
    static final String STRINGS = "org.apache.kafka.connect.storage.StringConverter";
    static final String JSON = "org.apache.kafka.connect.json.JsonConverter";

    static String id() {
        return UUID.randomUUID().toString();
    }

    @Test
    void inOrderOfTheCommitsAndWithoutWhatWasRolledBack() throws Exception {
        start();
        TailedOrigin.Open late = origin.begin(id(), "Order", "k", "3");
        origin.begin(id(), "Order", "k", "-1").end(false);
        origin.write(id(), "Order", "k", "1");
        origin.write(id(), "Order", "k", "2");
        awaitLogged(2);
        late.end(true);
        expectRange(3);
    }

    @Test
    void containedARowThatCannotBeUnderstoodIsParkedWithItsContent() throws Exception {
        start();
        origin.write(id(), null, "k", "no aggregate type");
        origin.write(id(), "Sales order", "k", "bad topic");
        origin.write(id(), "Order", "k".repeat(300), "long key");
        origin.write(id(), "Order", "k", "sound");
        awaitLogged(4);
        assertThat(log.rows("SELECT topic, payload, headers FROM outbox_log ORDER BY log_position"))
                .satisfiesExactly(
                        row -> assertThat(row)
                                .startsWith("orders {")
                                .contains(
                                        "no aggregate type",
                                        "OrderPlaced",
                                        "cloudEvents_unreadable",
                                        "router cannot read"),
                        row -> assertThat(row)
                                .startsWith("orders bad topic")
                                .contains("cloudEvents_unreadable", "outbox.event.Sales order"),
                        row -> assertThat(row)
                                .startsWith("outbox.event.Order long key")
                                .contains("cloudEvents_unreadable", "k".repeat(300)),
                        row -> assertThat(row).isEqualTo("outbox.event.Order sound null"));
    }

    @Test
    void trueStatusALostPlaceIsReportedAndNeverSkipped() throws Exception {
        AutoCloseable node = start();
        origin.write(1, 1);
        awaitLogged(1);
        node.close();
        beforeDroppingHistory();
        origin.dropHistory();
        start();
        origin.write(3, 3);
        log.awaitReceiverStall(CAPTURE, 2, "lost its place");
        assertThat(status().stalled()).isTrue();
        assertThat(payloads()).containsExactly("1");
    }

    void beforeDroppingHistory() throws Exception {
        origin.write(2, 2);
    }

    /** The origin's connector with the router, and further settings as {@code name=value}. */
    Map<String, String> connector(String... more) {
        var config = new HashMap<>(origin.connector());
        config.putAll(Map.of(
                "transforms", "outbox", "topic.prefix", "shop", "key.converter", STRINGS, "value.converter", STRINGS));
        Stream.of(more).map(setting -> setting.split("=", 2)).forEach(pair -> config.put(pair[0], pair[1]));
        return config;
    }

    /** As Kafka Connect's REST API has it. */
    static String file(Map<String, String> connector) throws IOException {
        String json = Json.createObjectBuilder()
                .add("name", "orders")
                .add("config", Json.createObjectBuilder(new HashMap<String, Object>(connector)))
                .build()
                .toString();
        return "capture.orders.connector="
                + Files.writeString(Scratch.folder("connector").resolve("orders.json"), json);
    }

    /** Debezium alone, with Kafka Connect's converters. */
    static final class Theirs implements AutoCloseable {
        final List<String> records = new CopyOnWriteArrayList<>();
        volatile Map<String, ?> offset;
        private final Map<String, String> connector;
        private final DebeziumEngine<?> engine;
        private final Thread thread;

        Theirs(Map<String, String> connector, String... more) {
            this.connector = connector;
            var config = new Properties();
            config.putAll(connector);
            config.putAll(Map.of(
                    "name",
                    "theirs",
                    "snapshot.mode",
                    "no_data",
                    "poll.interval.ms",
                    "20",
                    "heartbeat.interval.ms",
                    "100",
                    "offset.flush.interval.ms",
                    "0",
                    "offset.storage",
                    "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                    "extended.headers.enabled",
                    "false",
                    "connect.keep.alive.interval.ms",
                    "500"));
            Stream.of(more).map(setting -> setting.split("=", 2)).forEach(pair -> config.put(pair[0], pair[1]));
            engine = DebeziumEngine.create(Connect.class)
                    .using(config)
                    .notifying((changes, committer) -> {
                        for (var change : changes) {
                            note(change.value());
                            committer.markProcessed(change);
                        }
                        committer.markBatchFinished();
                    })
                    .build();
            thread = new Thread(engine);
            thread.start();
            eventually(() -> assertThat(offset).isNotNull().doesNotContainKey("snapshot"));
        }

        private void note(SourceRecord record) {
            if (!record.topic().startsWith("__debezium-heartbeat")) {
                var headers = new TreeMap<String, String>();
                record.headers()
                        .forEach(header -> headers.put(
                                header.key(),
                                text(new SimpleHeaderConverter()
                                        .fromConnectHeader(
                                                record.topic(), header.key(), header.schema(), header.value()))));
                records.add(describe(
                        record.topic(),
                        text(converter("key").fromConnectData(record.topic(), record.keySchema(), record.key())),
                        headers,
                        text(converter("value")
                                .fromConnectData(record.topic(), record.valueSchema(), record.value()))));
            }
            offset = record.sourceOffset();
        }

        private Converter converter(String part) {
            Converter converter = connector.get(part + ".converter").equals(JSON)
                    ? new org.apache.kafka.connect.json.JsonConverter()
                    : new org.apache.kafka.connect.storage.StringConverter();
            converter.configure(
                    Map.of("schemas.enable", connector.getOrDefault(part + ".converter.schemas.enable", "true")),
                    part.equals("key"));
            return converter;
        }

        @Override
        public void close() throws Exception {
            if (thread.isAlive()) {
                engine.close();
                thread.join();
            }
        }
    }

    static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    static String describe(String topic, String key, Map<String, String> headers, String body) {
        return topic + " key=" + key + " " + headers + (body == null ? " without a body" : " body=" + body);
    }

    static List<String> describe(KafkaBroker kafka, String topic) {
        return kafka.records(topic, new StringDeserializer()).stream()
                .map(record -> {
                    var headers = new TreeMap<String, String>();
                    record.headers()
                            .forEach(header -> assertThat(headers.put(header.key(), text(header.value())))
                                    .isNull());
                    return describe(record.topic(), record.key(), headers, record.value());
                })
                .toList();
    }

    void assertTheSameRecords(String... options) throws Exception {
        KafkaBroker kafka = Kafka.shared();
        String type = Scratch.name("Order");
        kafka.create("outbox.event." + type);
        Map<String, String> connector = connector(options);
        Theirs theirs = closeLater(new Theirs(connector));
        connector.replace("slot.name", Scratch.name("ours"));
        start(kafka, file(connector), "capture.orders.format=debezium");

        origin.write(id(), type, "order-1", "{\"total\": 1.50, \"note\": \"支払い 😀\", \"lines\": [{\"n\": 1}]}");
        origin.write("4711", type, " Key with spaces ", "not JSON \" \\\\ \n");
        origin.write(id().toUpperCase(Locale.ROOT), type, "", "");
        origin.write(id(), type, "order-1", null);
        origin.write(id(), type, null, "[]");
        eventually(() -> assertThat(theirs.records).hasSize(5));
        eventually(() -> assertThat(describe(kafka, "outbox.event." + type))
                .containsExactlyInAnyOrderElementsOf(theirs.records));
    }

    @Test
    void theSameRowsGiveTheSameRecordsAsDebeziumsRouterWithFurtherColumns() throws Exception {
        String table = origin instanceof TableOrigin ? "table" : "collection";
        assertTheSameRecords(
                "transforms.outbox." + table
                        + ".fields.additional.placement=type:header:content-type,region:header,attempt:header:ce_try,type:header:eventType");
    }

    @Test
    void neverLostInTheSwitchFromARunningConnectorAndBack() throws Exception {
        Theirs theirs = closeLater(new Theirs(connector()));
        origin.write(id(), "Order", "k", "theirs");
        eventually(() -> assertThat(theirs.records).hasSize(1));
        Map<String, ?> atTheRow = theirs.offset;
        eventually(() -> assertThat(theirs.offset).isNotEqualTo(atTheRow));
        theirs.close();
        origin.write(1, 3);

        String answer = "{\"offsets\": [{\"partition\": {\"server\": \"shop\"}, \"offset\": %s}]}"
                .formatted(Json.createObjectBuilder(new HashMap<String, Object>(theirs.offset))
                        .build());
        AutoCloseable node = start(
                file(connector()), "capture.orders.offset=" + (connector().containsKey("slot.name") ? "" : answer));
        origin.write(4, 4);
        eventually(() -> assertThat(payloads()).contains("4"));
        // A connector that is stopped may not have confirmed its last transaction.
        assertThat(payloads()).isIn(List.of("1", "2", "3", "4"), List.of("theirs", "1", "2", "3", "4"));

        node.close();
        origin.write(id(), "Order", "k", "back");
        Theirs again = closeLater(new Theirs(connector(), resumeAsTheGuideSays()));
        eventually(() -> assertThat(again.records).last().asString().endsWith("body=back"));
        assertThat(again.records).as("and at most the last transaction again").hasSizeLessThanOrEqualTo(2);
    }

    private String[] resumeAsTheGuideSays() {
        if (connector().containsKey("slot.name")) {
            return new String[0];
        }
        String stored = log.rows("SELECT resume_at FROM outbox_receiver WHERE name = ?", CAPTURE)
                .get(0);
        var offset = new HashMap<String, Object>(
                Json.createReader(new StringReader(stored)).readObject().getJsonObject("offset"));
        offset.keySet().retainAll(List.of("file", "pos", "resume_token"));
        return new String[] {
            "offset.storage=org.eeoutbox.internal.debezium.StartingOffset",
            "outbox.starting.offset=" + Json.createObjectBuilder(offset).build(),
            // Kafka Connect would have kept the table's history in a topic.
            "snapshot.mode=" + (offset.containsKey("file") ? "recovery" : "no_data")
        };
    }
}
