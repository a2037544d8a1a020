package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.sql.Connection;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults on the way to the broker. */
abstract class TwoNodeFaults extends TwoNodeConsumerFaults {
    /** How Artemis's commit packet starts: its length, 17, and its type, 43. */
    private static final String COMMIT = "\u0011+";

    private final String moveStatement;

    TwoNodeFaults(DatabaseServer server, String moveStatement) {
        super(server);
        this.moveStatement = moveStatement;
    }

    private String publish(int payload) {
        return "publish " + topic + " k " + payload;
    }

    private String lane(String columns) {
        return String.join("", tables.rows("SELECT " + columns + " FROM outbox_lane WHERE topic = ?", topic));
    }

    /** The rows say that this many events were logged and sent, that none was blamed, and that the lane is free. */
    private void assertSettled(int events) {
        eventually(() -> assertThat(lane("cursor_position, token, stalls"))
                .isEqualTo(
                        tables.number("SELECT COALESCE(MAX(log_position), -1) FROM outbox_log WHERE topic = ?", topic)
                                + " null 0"));
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_log WHERE topic = ?", topic))
                .isEqualTo(events);
        assertThat(tables.rows("SELECT 1 FROM outbox_pending UNION ALL SELECT 2 FROM outbox_held"))
                .isEmpty();
        assertThat(tables.rows(
                        "SELECT error FROM outbox_attempt JOIN outbox_log USING (log_position) WHERE topic = ?", topic))
                .isEmpty();
    }

    /** Lets the other node publish the next event, and expects all up to it once and in order. */
    private void assertDeliveryGoesOn(Side through, int next) {
        through.node.app.commit(publish(next));
        queue.expectRange(next);
        assertSettled(next);
    }

    @Test
    void orderedByKeyTwoWorkersTakeTurnsAndOneWinsEachClaim() {
        a.node.app.commit("open " + topic);
        var sends = new AtomicInteger();
        // Counted on the wire, since the broker would hide a second winner's messages. A chunk's end can split a name.
        Stream.of(a, b)
                .forEach(side -> side.brokerLink.onRequest(
                        request -> sends.addAndGet(request.split("_AMQ_DUPL_ID", -1).length - 1)));
        var writers = Stream.of(a, b, a, b)
                .map(side -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 100; i++) {
                                side.node.app.commit("count " + topic + " " + topic + " 3");
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        writers.forEach(CompletableFuture::join);
        queue.expectRange(1200);
        assertSettled(1200);
        assertThat(sends.get()).isBetween(1150, 1200);
    }

    @Test
    void neverLostWhenKilledAfterTheBusinessCommit() throws Exception {
        try (Connection head = tables.begin("SELECT * FROM outbox_head FOR UPDATE")) {
            a.node.app.commit("open " + topic, publish(1), publish(2));
            a.kill();
            assertThat(tables.number("SELECT COUNT(*) FROM outbox_pending")).isEqualTo(2);
            head.rollback();
        }
        assertDeliveryGoesOn(b, 3);
    }

    @Test
    void neverLostWhenKilledAfterTheMoveHalfWayThroughABacklog() throws Exception {
        b.node.signal("STOP");
        a.brokerLink.onRequest(request -> {
            if (request.contains(topic) && queue.messages().size() >= 1000) {
                a.brokerLink.freeze();
            }
        });
        tables.publishRange(topic, 1, 10_000, 100);
        eventually(() -> assertThat(a.brokerLink.isHoldingBack()).isTrue());
        a.kill();
        long killed = System.nanoTime();
        assertThat(lane("node, token")).startsWith(a.node.name() + " ").doesNotEndWith(" null");
        b.node.signal("CONT");
        eventually(() -> assertThat(lane("node")).isEqualTo(b.node.name()));
        System.out.println("Failover took " + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - killed) + " ms");
        assertDeliveryGoesOn(b, 10_001);
    }

    @Test
    void atLeastOnceWhenKilledAfterTheBrokersCommitButBeforeTheCursors() throws Exception {
        b.node.signal("STOP");
        a.brokerLink.before("cloudEvents_id", a.databaseLink::freeze);
        tables.publishRange(topic, 1, 20, 1);
        queue.expectRange(20);
        a.kill();
        assertThat(lane("cursor_position")).isEqualTo("0");
        b.node.signal("CONT");
        assertDeliveryGoesOn(b, 21);
    }

    @Test
    void appliedOnceByEightThreadsOnTwoNodes() {
        a.node.app.commit("open " + topic);
        String effect = topic + " > sleep 1000 > credit " + topic;
        var threads = Stream.of(a, b, a, b, a, b, a, b)
                .map(side -> side.node.app.commitLater("once stock " + effect))
                .toList();
        assertThat(threads.stream().flatMap(thread -> thread.join().stream()))
                .containsOnlyOnce("true")
                .hasSize(8);
        assertThat(b.node.app.run("once audit " + effect)).containsExactly("true");
        assertThat(tables.number("SELECT balance FROM test_account WHERE id = ?", topic))
                .isEqualTo(2);
    }

    @Test
    void patientWhenTheBrokersAnswerToACommitTimesOut() {
        b.brokerLink.cut();
        var sent = new AtomicBoolean();
        a.brokerLink.onRequest(request -> {
            if (request.contains("cloudEvents_id")) {
                sent.set(request.contains(topic));
            } else if (sent.get() && request.contains(COMMIT)) {
                a.brokerLink.freezeReplies();
            }
        });
        a.node.app.commit(publish(1));
        queue.expect(1);
        eventually(() -> assertThat(lane("cursor_position, stall_reason")).startsWith("0 The broker did not answer"));
        a.brokerLink.drop();
        a.brokerLink.restore();
        assertDeliveryGoesOn(b, 2);
    }

    @Test
    void containedASlowConsumerHoldsUpNeitherTheRelayNorPublishing() throws Exception {
        queue.close();
        try (var slow = new Proxy(broker.port)) {
            queue = new Receiver(slow.brokerUrl(), topic);
            slow.freezeReplies();
            tables.publishRange(topic, 1, 10_000, 100);
            a.node.app.commit(publish(10_001));
            eventually(() -> assertSettled(10_001));
            assertThat(queue.messages()).isEmpty();
            slow.restore();
            slow.delay(Duration.ofMillis(5));
            queue.expectRange(10_001);
            queue.close();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"move", "send"})
    void orderedByKeyWhenANodeSleepsPastItsLease(String during) throws Exception {
        b.node.signal("STOP");
        a.databaseLink.drop();
        Proxy link = during.equals("move") ? a.databaseLink : a.brokerLink;
        CountDownLatch reached = link.before(during.equals("move") ? moveStatement : "cloudEvents_id", link::freeze);
        tables.publishRange(topic, 1, 100, 1);
        reached.await();
        a.node.signal("STOP");
        link.restore();
        b.node.signal("CONT");
        assertDeliveryGoesOn(b, 101);

        String settled = lane("*");
        a.node.signal("CONT");
        steadily(Duration.ofSeconds(3), () -> assertThat(lane("*")).isEqualTo(settled));
        assertDeliveryGoesOn(a, 102);
    }

    @Test
    void containedAMalformedPayloadIsParkedAndReplacedInItsPlace() {
        tables.publish(topic, "k", "{1", 2);
        tables.publish(topic, "other", 3);
        queue.expect(3);
        eventually(() -> assertThat(tables.rows("SELECT state, attempts FROM outbox_held ORDER BY log_position"))
                .containsExactly("PARKED 1", "HELD 0"));
        Store.attach(tables.pool())
                .actions()
                .replace(
                        tables.idOf("{1"),
                        null,
                        (event, lane) -> event.with(Payload.of("1", Payload.JSON), null),
                        new Actor("ann", Tenants.ALL, "typo"));
        queue.expect(3, 1, 2);
        eventually(
                () -> assertThat(tables.rows("SELECT state FROM outbox_held")).isEmpty());
    }

    @Test
    void patientThroughAStorageOutage() {
        Stream.of(a, b).forEach(side -> side.databaseLink.cut());
        int before = a.databaseLink.attempts();
        tables.publishRange(topic, 1, 100, 10);
        assertThatThrownBy(() -> a.node.app.commit(publish(999))).hasMessageStartingWith("409");
        steadily(Duration.ofSeconds(20), () -> assertThat(queue.messages()).isEmpty());
        assertThat(a.databaseLink.attempts() - before).isBetween(2, 40);
        b.databaseLink.restore();
        queue.expectRange(100);
        b.databaseLink.cut();
        a.databaseLink.restore();
        tables.publishRange(topic, 101, 200, 10);
        queue.expectRange(200);
        assertSettled(200);
    }

    @Test
    void neverLostWhenATransactionOutlastsEveryTimeout() {
        var slow = a.node.app.commitLater(
                "sql INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('" + topic + "', 'T', '2')",
                publish(3),
                "signal open" + topic,
                "sleep 35000");
        a.node.app.run("await open" + topic);
        a.node.app.commit(publish(1));
        queue.expect(1);
        slow.join();
        queue.expect(1, 2, 3);
        assertSettled(3);
    }

    @Test
    void shutdownFinishesTheBatchAndFreesTheLane() throws Exception {
        b.node.signal("STOP");
        CountDownLatch sending =
                a.brokerLink.before("cloudEvents_id", () -> a.brokerLink.delay(Duration.ofMillis(600)));
        tables.publishRange(topic, 1, 5, 1);
        sending.await();
        a.node.stop();
        assertSettled(5);
        queue.expectRange(5);
    }
}
