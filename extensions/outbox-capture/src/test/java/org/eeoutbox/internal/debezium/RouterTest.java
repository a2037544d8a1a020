package org.eeoutbox.internal.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.debezium.data.Envelope;
import io.opentelemetry.api.GlobalOpenTelemetry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.eeoutbox.internal.tail.CapturedRow;
import org.eeoutbox.internal.tail.TailSettings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RouterTest {
    private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    @TempDir
    Path folder;

    /** Only the first use in a JVM could set it, so this cannot be among the tests that run Debezium alone. */
    @Test
    void leavesTheApplicationFreeToSetItsOpenTelemetry() throws IOException {
        CapturedRow row = route(null, "tracingspancontext");
        assertThat(row.topic()).isEqualTo("outbox.event.Order");
        assertThat(row.traceparent()).isEqualTo(TRACE);
        assertThat(GlobalOpenTelemetry.isSet()).isFalse();
    }

    @Test
    void carriesTheTraceOfAConnectorThatMakesSpans() throws IOException {
        CapturedRow row = route("""
                transforms = spans, outbox
                transforms.spans.type = io.debezium.transforms.tracing.ActivateTracingSpan
                transforms.spans.tracing.span.context.field = span
                transforms.outbox.type = io.debezium.transforms.outbox.EventRouter
                key.converter = org.apache.kafka.connect.storage.StringConverter
                value.converter = org.apache.kafka.connect.storage.StringConverter
                """, "span");
        assertThat(row.flaw()).isNull();
        assertThat(row.traceparent()).isEqualTo(TRACE);
        assertThat(row.headers()).isEqualTo(Map.of("id", "1"));
    }

    @Test
    void readsAConnectorsNullsAndSpacesAsKafkaConnectDoes() throws IOException {
        CapturedRow row = route("""
                {"config": {
                  "transforms": " outbox ",
                  "transforms.outbox.type": "io.debezium.transforms.outbox.EventRouter ",
                  "transforms.outbox.route.topic.replacement": null,
                  "key.converter": " org.apache.kafka.connect.storage.StringConverter",
                  "value.converter": "org.apache.kafka.connect.storage.StringConverter"}}
                """, "other");
        assertThat(row.topic()).isEqualTo("outbox.event.Order");
        assertThat(row.body()).asString(UTF_8).isEqualTo("{}");
    }

    @Test
    void knowsWhetherAnotherStepCanSeeAWholeChange() {
        String router = "io.debezium.transforms.outbox.EventRouter";
        assertThat(Router.takesEveryRowFirst(Map.of())).isTrue();
        assertThat(Router.takesEveryRowFirst(Map.of("transforms", "a , b", "transforms.a.type", router)))
                .isTrue();
        assertThat(Router.takesEveryRowFirst(Map.of("transforms", "b, a", "transforms.a.type", router)))
                .isFalse();
        assertThat(Router.takesEveryRowFirst(
                        Map.of("transforms", "a", "transforms.a.type", router, "transforms.a.predicate", "some")))
                .isFalse();
    }

    private CapturedRow route(String connector, String traceColumn) throws IOException {
        Path file = connector == null ? null : Files.writeString(folder.resolve("connector"), connector);
        var settings = new TailSettings(
                "orders", "public.outbox", null, null, null, file, null, "jdbc:postgresql://127.0.0.1/shop", "shop");
        Map<String, String> given = ConnectorFile.read(settings);
        try (var router = new Router(new PostgresLog(settings, given), given)) {
            return router.route(inserted(Map.of(
                    "id",
                    "1",
                    "aggregatetype",
                    "Order",
                    "aggregateid",
                    "k",
                    "payload",
                    "{}",
                    traceColumn,
                    "traceparent=" + TRACE)));
        }
    }

    private static SourceRecord inserted(Map<String, String> columns) {
        SchemaBuilder table = SchemaBuilder.struct().optional();
        columns.keySet().forEach(name -> table.field(name, Schema.OPTIONAL_STRING_SCHEMA));
        var row = new Struct(table.build());
        columns.forEach(row::put);
        var source = new Struct(SchemaBuilder.struct()
                        .field("ts_ms", Schema.INT64_SCHEMA)
                        .build())
                .put("ts_ms", 1L);
        Envelope envelope = Envelope.defineSchema()
                .withName("shop.public.outbox.Envelope")
                .withRecord(row.schema())
                .withSource(source.schema())
                .build();
        return new SourceRecord(
                Map.of(),
                Map.of(),
                "shop.public.outbox",
                envelope.schema(),
                envelope.create(row, source, Instant.EPOCH));
    }
}
