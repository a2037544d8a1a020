package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import io.eventuate.messaging.kafka.basic.consumer.DefaultKafkaConsumerFactory;
import io.eventuate.messaging.kafka.basic.consumer.EventuateKafkaConsumerConfigurationProperties;
import io.eventuate.messaging.kafka.consumer.MessageConsumerKafkaImpl;
import io.eventuate.messaging.kafka.consumer.OriginalTopicPartitionToSwimlaneMapping;
import io.eventuate.tram.consumer.kafka.EventuateTramKafkaMessageConsumer;
import io.eventuate.tram.messaging.common.Message;
import io.eventuate.tram.messaging.producer.MessageBuilder;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.transports.KafkaBroker;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class TramContract extends CaptureContract<TramOrigin> {
    @Override
    TramOrigin newOrigin() {
        return new TramOrigin(log, false);
    }

    @Test
    void neverLostWhenARowCommitsAfterLaterOnes() throws Exception {
        start();
        try (Connection late = origin.begin(3, 3)) {
            origin.write(1, 2);
            awaitLogged(2);
            late.commit();
        }
        expectRange(3);
        assertThat(log.rows("SELECT DISTINCT published FROM " + origin.table)).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("slow")
    void tramsConsumerGetsWhatItsProducerSent(boolean databaseIds) throws Exception {
        origin = new TramOrigin(log, databaseIds);
        KafkaBroker kafka = Kafka.shared();
        kafka.create(origin.topic());
        start(
                kafka,
                "capture.orders.format=tram",
                "route." + origin.topic() + ".format=" + (databaseIds ? "tram" : ""));
        List<Message> sent = List.of(
                MessageBuilder.withPayload("{\"note\": \"支払い 😀 \\\"\"}")
                        .withHeader("PARTITION_ID", "7")
                        .withHeader("event-type", "com.shop.Placed")
                        .withHeader("event_type", "alike")
                        .withHeader("content-type", "x")
                        .withHeader("_own name", "")
                        .withHeader("outbox-key", "theirs")
                        .build(),
                MessageBuilder.withPayload(databaseIds ? "\"text\"" : " not JSON\n")
                        .withHeader("PARTITION_ID", "7")
                        .build());
        try (Connection open = log.begin("SELECT 1")) {
            sent.forEach(message -> origin.producer(open).send(origin.topic(), message));
            open.commit();
        }
        awaitLogged(2);

        var got = new CopyOnWriteArrayList<Message>();
        var consumer = new EventuateTramKafkaMessageConsumer(new MessageConsumerKafkaImpl(
                (String) kafka.direct().get("bootstrap.servers"),
                new EventuateKafkaConsumerConfigurationProperties(Map.of("enable.metrics.push", "false")),
                new DefaultKafkaConsumerFactory(),
                new OriginalTopicPartitionToSwimlaneMapping()));
        closeLater(consumer::close);
        consumer.subscribe(Scratch.name("stock"), Set.of(origin.topic()), got::add);
        eventually(() -> assertThat(got).hasSize(2));
        assertThat(got).usingRecursiveComparison().isEqualTo(sent);
        assertThat(kafka.records(origin.topic(), new StringDeserializer())).allSatisfy(record -> {
            assertThat(record.key()).isEqualTo("7");
            assertThat(record.headers()).isEmpty();
        });

        if (databaseIds) {
            log.publish(origin.topic(), "7", "{}");
            eventually(() -> assertThat(got).hasSize(3));
            assertThat(got.get(2).getHeaders())
                    .containsEntry("ID", log.idOf("{}").toString())
                    .containsEntry("event-type", "Test")
                    .containsEntry("PARTITION_ID", "7");
        }
    }

    @Test
    void containedARowWithBrokenHeadersIsMarkedToBeParkedWithThem() {
        start();
        log.update(
                "INSERT INTO " + origin.table
                        + " (id, destination, headers, payload) VALUES ('a', 't', '{oops', 'kept'), ('b', 'no topic', '{}', 'too')");
        awaitLogged(2);
        assertThat(log.rows("SELECT topic, payload, headers FROM outbox_log ORDER BY log_position"))
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("t kept").contains("{oops", "cloudEvents_unreadable"),
                        row -> assertThat(row).startsWith("orders too").contains("no topic", "cloudEvents_unreadable"));
    }

    @Test
    void trueStatusWhatIsMissingIsNamedAtStartAndLaterStallsTheCapture() throws Exception {
        assertThatThrownBy(() -> start("capture.orders.from=tram:eventuate.nothing"))
                .hasMessageContaining("needs Tram's table eventuate.nothing");
        assertThatThrownBy(() -> start(
                        "capture.orders.from=tram:" + new TramOrigin(log, true).table, "capture.orders.outbox-id="))
                .hasMessageContaining("Set outbox.capture.orders.outbox-id");
        start();
        log.update("ALTER TABLE " + origin.table + " RENAME COLUMN published TO other");
        log.awaitReceiverStall(CAPTURE, 1, "needs Tram's table");
        log.update("ALTER TABLE " + origin.table + " RENAME COLUMN other TO published");
        expectRange(0);
        eventually(() -> assertThat(status().stall()).isNull());
    }
}
