package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.app.Rows;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.rules.Headers;
import org.eeoutbox.testing.Receiver;
import org.junit.jupiter.api.Test;

/** Delivery when nothing is broken. */
class DeliveryIT extends RelayRig {

    @Test
    void anEventTravelsInTheWireFormat() throws Exception {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        UUID id = UUID.randomUUID();
        tables.update("""
                INSERT INTO outbox_pending (event_id, topic, event_type, event_key, tenant, payload_version, traceparent, headers, payload, created_at)
                VALUES (?, 't', 'Captured', '鍵 😀', 'acme', 2, ?, '{"region": "EU", "n": 5, "rush": true}', ' {"a": "😀"}', '2030-01-02 03:04:05+00')""", id, trace);
        node();
        Receiver queue = receive("t");
        assertThat(queue.await(1))
                .containsExactly(new Envelope(
                        id,
                        "Captured",
                        "/sql",
                        Instant.parse("2030-01-02T03:04:05Z"),
                        1,
                        "鍵 😀",
                        "acme",
                        "2",
                        trace,
                        Map.of("region", "EU", "n", 5, "rush", true),
                        Payload.of(" {\"a\": \"😀\"}", "application/json")));
        Message message = queue.messages().get(0);
        assertThat(message.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(message.getJMSType()).isEqualTo("Captured");
        assertThat(Stream.of(
                                "id",
                                "specversion",
                                "source",
                                "type",
                                "time",
                                "subject",
                                "sequence",
                                "tenant",
                                "dataversion",
                                "traceparent")
                        .map(name -> property(message, "cloudEvents_" + name)))
                .containsExactly(
                        id.toString(),
                        "1.0",
                        "/sql",
                        "Captured",
                        "2030-01-02T03:04:05Z",
                        "鍵 😀",
                        "0000000000000000001",
                        "acme",
                        "2",
                        trace);
    }

    @Test
    void theLargestPayloadWithTheLargestHeadersArrivesUnchanged() {
        var bytes = new byte[4 << 20];
        new Random(1).nextBytes(bytes);
        String text = '"' + "😀".repeat((1 << 20) - 1) + '"';
        Map<String, Object> headers =
                IntStream.range(100, 300).boxed().collect(Collectors.toMap(n -> "h" + n, n -> "支".repeat(159)));
        String insert =
                "INSERT INTO outbox_pending (topic, event_type, event_key, content_type, headers, payload, payload_bytes) VALUES ('t', 'T', 'k', ?, ?, ?, ?)";
        tables.update(insert, "image/png", Headers.toJson(headers), null, bytes);
        tables.update(insert, "application/json", Headers.toJson(headers), text, null);
        tables.update(insert, "image/png", null, null, new byte[0]);
        node();
        List<Envelope> events = receive("t").await(3);
        assertThat(events)
                .extracting(Envelope::payload)
                .containsExactly(
                        Payload.of(bytes, "image/png"),
                        Payload.of(text, "application/json"),
                        Payload.of(new byte[0], "image/png"));
        assertThat(events.get(0).headers()).isEqualTo(headers);
    }

    @Test
    void oneTickDrainsAWholeBacklog() {
        tables.publishRange("t", 1, 5000, 100);
        nodeWithoutTicks().outbox().scheduler().tick();
        receive("t").expectRange(5000);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void aWakeDeliversWithoutATick() {
        Outbox outbox = nodeWithoutTicks().outbox();
        Receiver queue = receive("t");
        tables.publish("t", "k", 1);
        outbox.scheduler().tick();
        queue.expect(1);
        tables.publish("t", "k", 2);
        outbox.scheduler().wake();
        queue.expect(1, 2);
    }

    @Test
    void atLeastOnceThreeRelaysSendEachEventOnceWithoutTheBrokersHelp() throws Exception {
        withoutDuplicateDetection();
        List<String> topics = List.of("a", "b", "c", "d", "e");
        List<TestNode> nodes =
                Stream.generate(() -> node("relay.batch-events=50")).limit(3).toList();
        for (int from = 1; from < 4000; from += 500) {
            for (String topic : topics) {
                tables.publishRange(topic, from, from + 499, 20);
            }
        }
        tables.assertDrainedWithoutBlame();
        for (String topic : topics) {
            assertThat(artemis().locateQueue(topic).getMessagesAdded()).isEqualTo(4000);
            receive(topic).expectRange(4000);
        }
        assertThat(nodes).allMatch(node -> node.brokerLink().attempts() > 0);
    }

    @Test
    void shutdownFinishesTheBatchAndReleasesItsLease() throws Exception {
        withoutDuplicateDetection();
        TestNode first = node("relay.lease=1h", "relay.batch-events=10");
        CountDownLatch sending = first.brokerLink()
                .before("cloudEvents_id", () -> first.brokerLink().delay(Duration.ofMillis(100)));
        tables.publishRange("t", 1, 100, 1);
        sending.await();
        first.outbox().close();
        assertThat(tables.rows("SELECT cursor_position, token, lease_until FROM outbox_lane"))
                .containsExactly("10 null null");
        eventually(() -> assertThat(first.brokerLink().openConnections()).isZero());
        node();
        receive("t").expectRange(100);
    }

    @Test
    void anIdThatAProducerUsesAgainIsNotSwallowedAsADuplicate() {
        node();
        Receiver queue = receive("t");
        String insert = "INSERT INTO outbox_pending (event_id, topic, event_type, payload) VALUES ('"
                + UUID.randomUUID() + "', 't', 'T', '1')";
        tables.update(insert);
        queue.expect(1);
        tables.update(insert);
        queue.expect(1, 1);
    }

    @Test
    void neverLostWhenAQueueIsDeletedUnderAnOpenConnection() throws Exception {
        node();
        tables.publish("t", "k", 1);
        tables.awaitCounts(0, 0, 0);
        artemis().destroyQueue(SimpleString.of("t"), null, false, false, false);
        tables.publish("t", "k", 2);
        tables.awaitCounts(0, 0, 0);
        receive("t").expect(2);
    }

    @Test
    void keysShareABoundedNumberOfGroups() {
        tables.publishRange("t", 1, 6000, 3000);
        node();
        Receiver queue = receive("t");
        queue.await(6000);
        var groupsOfKey = queue.messages().stream()
                .collect(Collectors.groupingBy(
                        message -> property(message, "cloudEvents_subject"),
                        Collectors.mapping(message -> property(message, "JMSXGroupID"), Collectors.toSet())));
        assertThat(groupsOfKey.values()).allMatch(groups -> groups.size() == 1);
        assertThat(new HashSet<>(groupsOfKey.values())).hasSizeBetween(500, 1024);
    }

    @Test
    void consumersWithDifferentSelectorsShareAQueueThatIsGroupedByWhatTheyTest() {
        node("route.t.group-by=key,type,region");
        Receiver europe = closeLater(new Receiver(brokerUrl(), "t", "JMSType = 'T0' AND region = 0"));
        Receiver rest = closeLater(new Receiver(brokerUrl(), "t", "JMSType = 'T1' OR region > 0"));
        tables.update("""
                INSERT INTO outbox_pending (topic, event_type, event_key, headers, payload)
                SELECT 't', 'T' || n % 2, n % 5, json_build_object('region', n % 3), n FROM generate_series(1, 600) n""");
        assertThat(europe.await(100)).hasSize(100);
        assertThat(rest.await(500)).hasSize(500);
    }

    @Test
    void everyNodeFollowsTheRoutesThatAPublishOnlyNodeStored() throws Exception {
        for (String subscriber : List.of("one", "two")) {
            artemis()
                    .createQueue(
                            QueueConfiguration.of(subscriber).setAddress("news").setRoutingType(RoutingType.MULTICAST));
        }
        TestNode publisher = node(
                "relay.enabled=false",
                "route.a.destination=topic:news",
                "route.b.destination=queue:other",
                "route.c.destination=none");
        tables.publish("a", "k", 1);
        tables.publish("b", "k", 2);
        tables.publish("c", "k", "not even JSON");
        publisher.outbox().scheduler().wake();
        steadily(
                Duration.ofMillis(500),
                () -> assertThat(tables.number("SELECT COUNT(*) FROM outbox_pending"))
                        .isEqualTo(3));
        node();
        receive("news::one").expect(1);
        receive("news::two").expect(1);
        receive("other").expect(2);
        tables.assertDrainedWithoutBlame();
        assertThat(artemis().locateQueue("c")).isNull();
        assertThat(publisher.brokerLink().attempts()).isZero();
    }

    @Test
    void aNodeThatLacksAConverterOrTransportLeavesTheLaneToOthers() {
        node("relay.enabled=false", "route.a.converter=legacy", "route.b.transport=far");
        node();
        for (String topic : List.of("a", "b", "c")) {
            tables.publish(topic, "k", 1);
        }
        receive("c").expect(1);
        tables.awaitCounts(2, 0, 0);
        converters.put(
                "legacy",
                event -> event.withType("Old")
                        .withHeader("v", 1)
                        .withPayload(Payload.of("<n>" + event.payload().text(), "text/xml")));
        node("transport.far.url=" + brokerUrl());
        receive("b").expect(1);
        assertThat(receive("a").await(1))
                .extracting(Envelope::type, Envelope::key, Envelope::headers, Envelope::payload)
                .containsExactly(tuple("Old", "k", Map.of("v", 1), Payload.of("<n>1", "text/xml")));
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void aRouteWithAnUnknownConverterOrAnUnreadableUrlStopsTheStart() {
        assertThatThrownBy(() -> node("route.t.converter=legacy")).hasMessageContaining("converter \"legacy\"");
        assertThatThrownBy(() -> node("broker.url=tcp://127.0.0.1:1?password=hush^"))
                .hasMessageContaining("broker URL")
                .hasMessageNotContaining("hush");
        assertThat(store.lanesOf("t")).isEmpty();
    }

    private static String property(Message message, String name) {
        try {
            return message.getStringProperty(name);
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aSnapshotThatStaysOpenDoesNotStopDelivery() throws Exception {
        node();
        try (var report = tables.begin("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")) {
            Rows.of(report, "SELECT COUNT(*) FROM outbox_pending");
            tables.publishRange("t", 1, 20_000, 100);
            receive("t").expectRange(20_000);
        }
    }
}
