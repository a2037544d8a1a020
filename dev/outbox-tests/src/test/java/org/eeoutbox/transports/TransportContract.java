package org.eeoutbox.transports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every transport must do with a real broker. The relay decides the results; the broker's own client reads them. */
abstract class TransportContract<B extends TestBroker> extends TransportRig<B> {
    private static final String BYTES =
            "INSERT INTO outbox_pending (topic, event_type, event_key, content_type, headers, payload_bytes) VALUES (?, 'Test', ?, 'image/png', ?, ?)";

    @Test
    void orderedByKeyAndOnceWithoutAFault() throws Exception {
        tables.publishRange(topic, 1, 3000, 50);
        tables.publishRange(topic, 3001, 3200, 1);
        node();
        node();
        tables.assertDrainedWithoutBlame();
        List<Envelope> events = broker.read(topic);
        assertThat(events.size()).isEqualTo(3200);
        Receiver.assertRange(events, 3200);
    }

    @Test
    void neverLostWhatWasAcceptedSurvivesAKillAndTheOutageBlamesNoEvent() throws Exception {
        broker.awaitQueuesSaved();
        node(SHORT_DEADLINE);
        tables.publishRange(topic, 1, 500, 70);
        tables.assertDrainedWithoutBlame();
        broker.kill();
        try {
            tables.publishRange(topic, 501, 1000, 70);
            tables.awaitStall(topic, 2, ".");
        } finally {
            broker.start();
        }
        tables.assertDrainedWithoutBlame();
        Receiver.assertRange(broker.read(topic), 1000);
    }

    @Test
    void patientAMissingDestinationStallsOnlyItsTopic() throws Exception {
        String missing = Scratch.name("strict.missing");
        tables.publishRange(missing, 1, 20, 3);
        node(SHORT_DEADLINE);
        tables.awaitStall(missing, 2, missing);
        tables.publishRange(topic, 1, 5, 1);
        tables.awaitCounts(20, 0, 0);
        broker.create(missing);
        tables.assertDrainedWithoutBlame();
        Receiver.assertRange(broker.read(missing), 20);
    }

    @Test
    void containedALaterEventNeverPassesARefusedOneOfItsKey() throws Exception {
        tables.publish(topic, "a", 1);
        tables.publish(topic, "b", 2);
        tables.update(BYTES, topic, "a", "{\"refuse\": true}", new byte[6 << 20]);
        tables.publish(topic, "a", 3);
        tables.publish(topic, "b", 4);
        tables.publish(topic, null, 5);
        node("payload.max-size=8MiB", "relay.batch-size=16MiB", "retry.attempts=1");
        tables.awaitCounts(0, 1, 1);
        assertThat(tables.rows("SELECT log_position, state FROM outbox_held ORDER BY 1"))
                .containsExactly("3 PARKED", "4 HELD");
        List<Envelope> before = Receiver.firsts(broker.read(topic));
        assertThat(before).hasSize(4);
        assertThat(payloadsOf("a", before)).containsExactly("1");
        assertThat(payloadsOf("b", before)).containsExactly("2", "4");

        store.actions().discard(ParkedFilter.ALL, 0, ANN);
        tables.awaitCounts(0, 0, 0);
        assertThat(payloadsOf("a", broker.read(topic))).endsWith("3");
    }

    @Test
    void atLeastOnceAnUnknownResultIsSentAgainUnderTheSameId() throws Exception {
        node(SHORT_DEADLINE);
        tables.publishRange(topic, 1, 1, 1);
        tables.assertDrainedWithoutBlame();
        CountDownLatch sent = broker.link().before("/sql", broker.link()::freezeReplies);
        tables.publishRange(topic, 2, 60, 7);
        sent.await();
        eventually(() ->
                assertThat(tables.number("SELECT stalls FROM outbox_lane")).isPositive());
        assertThat(tables.number("SELECT cursor_position FROM outbox_lane")).isOne();
        broker.link().drop();
        broker.link().restore();
        tables.assertDrainedWithoutBlame();
        Receiver.assertRange(broker.read(topic), 60);
    }

    @Test
    void patientASendThatIsStuckInAWriteEndsAtItsDeadline() throws Exception {
        node(SHORT_DEADLINE, "relay.batch-size=32MiB", "relay.lease=1h");
        tables.publish(topic, "k", 1);
        tables.assertDrainedWithoutBlame();
        broker.link().before("/sql", broker.link()::freeze);
        // More than the sockets can hold.
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, content_type, payload) SELECT ?, 'Test', 'text/plain', repeat('x', 1000000) FROM generate_series(1, 16)",
                topic);
        tables.awaitStall(topic, 2, ".");
        broker.link().drop();
        broker.link().restore();
        tables.assertDrainedWithoutBlame();
        assertThat(Receiver.firsts(broker.read(topic))).hasSize(17);
    }

    @Test
    void atLeastOnceOneKeyOnASlowLinkOutlastsTheDeadlineWithoutRepeats() throws Exception {
        node("relay.send-timeout=6s");
        tables.publishRange(topic, 1, 1, 1);
        tables.assertDrainedWithoutBlame();
        broker.link().delay(Duration.ofMillis(40));
        tables.publishRange(topic, 2, 90, 1);
        tables.assertDrainedWithoutBlame();
        assertThat(payloadsOf("0", broker.read(topic)))
                .isEqualTo(
                        IntStream.rangeClosed(1, 90).mapToObj(String::valueOf).toList());
    }

    @ParameterizedTest(name = "to a handler: {0}")
    @ValueSource(booleans = {false, true})
    void attributesHeadersAndPayloadsArriveUnchanged(boolean received) throws Exception {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        String key = "支 😀".repeat(50);
        tables.update("""
                INSERT INTO outbox_pending (topic, event_type, event_key, tenant, payload_version, traceparent, headers, payload)
                VALUES (?, 'Paid', ?, 'acme', '2', ?, '{"note": "é😀", "n": 7, "big": 5000000000, "x": 1.5, "ok": true, "JMSCorrelationID": "c1"}', ?)""", topic, key, trace, " {\"a\": \"支払い😀\"}\r\n");
        var large = new byte[4 << 20];
        new Random(1).nextBytes(large);
        tables.update(BYTES, topic, key, null, large);
        tables.update(BYTES, topic, key, null, new byte[0]);
        node();
        tables.assertDrainedWithoutBlame();
        List<Envelope> events = received ? receive(3) : broker.read(topic);
        assertThat(events)
                .extracting(Envelope::position)
                .isEqualTo(received ? List.of(4L, 5L, 6L) : List.of(1L, 2L, 3L));
        Envelope first = events.get(0);
        assertThat(List.of(
                        first.type(),
                        first.source(),
                        first.key(),
                        first.tenant(),
                        first.payloadVersion(),
                        first.traceparent(),
                        first.payload().contentType()))
                .containsExactly("Paid", "/sql", key, "acme", "2", trace, Payload.JSON);
        assertThat(tables.rows(
                        "SELECT log_position FROM outbox_log WHERE event_id = ? AND created_at = ? AND origin IS NULL",
                        first.id(),
                        first.time().atOffset(ZoneOffset.UTC)))
                .containsExactly("1");
        assertThat(new TreeMap<>(first.headers()))
                .hasToString("{JMSCorrelationID=c1, big=5000000000, n=7, note=é😀, ok=true, x=1.5}");
        assertThat(new String(first.payload().bytes(), UTF_8)).isEqualTo(" {\"a\": \"支払い😀\"}\r\n");
        assertThat(events.get(1).payload()).isEqualTo(Payload.of(large, "image/png"));
        assertThat(events.get(2).payload().bytes()).isEmpty();
    }

    @ParameterizedTest(name = "to a handler: {0}")
    @ValueSource(booleans = {false, true})
    void theWorldsHeaderNamesPriorityExpiryReplyToAndTraceArriveUnderAPrefix(boolean received) throws Exception {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        Instant expiry = Instant.now().plus(Duration.ofDays(2)).truncatedTo(ChronoUnit.MILLIS);
        String headers =
                "{'x-request-id': 'r-1', 'acme.com/event:version': 2, 'tracestate': 'a=b', 'JMSPriority': 7, 'JMSExpiration': %s, 'JMSReplyTo': ' Queue: %s'}";
        String name = topic.substring("strict.".length());
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, traceparent, headers, payload) VALUES (?, 'T', ?, ?, '1')",
                name,
                trace,
                headers.formatted(expiry.toEpochMilli(), name).replace('\'', '"'));
        node("destination-prefix=strict.");
        tables.assertDrainedWithoutBlame();
        stopNodes();
        var events = new CopyOnWriteArrayList<Envelope>();
        if (received) {
            receivingNode(
                    (event, connection) -> events.add(event),
                    "destination-prefix=strict.",
                    "receive.in.from=queue:" + name);
            eventually(() -> assertThat(events).hasSize(1));
        } else {
            events.addAll(broker.read(topic));
        }
        Envelope event = events.get(0);
        assertThat(event.headers())
                .containsEntry("x-request-id", "r-1")
                .containsEntry("tracestate", "a=b")
                .containsKey("acme.com/event:version")
                .hasSize(6);
        assertThat(List.of(event.priority(), event.replyTo(), event.traceparent()))
                .containsExactly(7, "queue:" + (received ? name : topic), trace);
        // JMS takes a time to live, and its client reads the clock again.
        assertThat(event.expiresAt()).isBetween(expiry, expiry.plusSeconds(5));
    }

    @Test
    void eventsThatAProducerGaveOneIdAllArrive() throws Exception {
        tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, payload) SELECT ?, ?, 'Test', n FROM generate_series(1, 20) n",
                UUID.randomUUID(),
                topic);
        node();
        tables.assertDrainedWithoutBlame();
        assertThat(payloadsOf(null, broker.read(topic))).hasSize(20).doesNotHaveDuplicates();
    }

    private List<Envelope> receive(int count) {
        var events = new CopyOnWriteArrayList<Envelope>();
        receivingNode((event, connection) -> events.add(event));
        eventually(() -> assertThat(events).hasSize(count));
        return events;
    }

    @Test
    void appliedInOrderTwoNodesReceiveThroughLostConnectionsAndALogThatRefuses() throws Exception {
        tables.update(LocalHandlers.EFFECTS);
        node();
        tables.publishRange(topic, 1, 900, 7);
        tables.assertDrainedWithoutBlame();
        stopNodes();
        // So that batches are taken and not acknowledged. The sequence counts the refusals.
        tables.update("CREATE SEQUENCE refusals");
        tables.update(
                "ALTER TABLE outbox_log ADD CONSTRAINT refusing CHECK (origin IS NULL OR payload NOT IN ('100', '400', '700') OR nextval('refusals') < 0)");
        for (int nodes = 0; nodes < 2; nodes++) {
            receivingNode(LocalHandlers.recording("stock"), "relay.batch-events=60", SHORT_DEADLINE, "relay.lease=5s");
        }
        eventually(() ->
                assertThat(tables.number("SELECT last_value FROM refusals")).isGreaterThan(1));
        broker.link().drop();
        // As if the node that has the lease had frozen for its length.
        tables.update("UPDATE outbox_receiver SET token = NULL, lease_until = NULL");
        long refusals = tables.number("SELECT last_value FROM refusals");
        eventually(() ->
                assertThat(tables.number("SELECT last_value FROM refusals")).isGreaterThan(refusals));
        tables.update("UPDATE outbox_receiver SET token = NULL, lease_until = NULL");
        tables.update("ALTER TABLE outbox_log DROP CONSTRAINT refusing");
        tables.awaitEffects("stock", 900);

        // A new subscription finds that all were acknowledged.
        stopNodes();
        long logged = tables.number("SELECT COUNT(*) FROM outbox_log");
        receivingNode(LocalHandlers.recording("stock"));
        tables.publishRange(topic, 901, 907, 7);
        tables.awaitEffects("stock", 907);
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(logged + 14);
    }

    @Test
    void neverLostAMessageOfAnotherSenderIsReceivedWithWhatItHas() throws Exception {
        broker.sendForeign(topic);
        Envelope event = receive(1).get(0);
        assertThat(List.of(event.payload(), event.headers().get("origin").toString()))
                .containsExactly(Payload.of("{\"a\": 1}", Payload.JSON), "legacy");
        if (broker.sendObject(topic)) {
            tables.awaitCounts(0, 0, 1);
            assertThat(tables.rows(
                            "SELECT encode(payload_bytes, 'escape') FROM outbox_log WHERE payload_bytes IS NOT NULL"))
                    .singleElement()
                    .asString()
                    .contains("kept");
        }
    }

    @Test
    void trueStatusAReceiverWhoseBrokerIsAwayIsStalledUntilItIsBack() throws Exception {
        broker.sendForeign(topic);
        receivingNode((event, connection) -> {}, SHORT_DEADLINE, "relay.lease=5s");
        eventually(() -> assertThat(tables.rows("SELECT 1 FROM outbox_inbox")).hasSize(1));
        broker.link().cut();
        tables.awaitReceiverStall("in", 1, ".");
        broker.link().restore();
        eventually(() ->
                assertThat(tables.number("SELECT stalls FROM outbox_receiver")).isZero());
    }
}
