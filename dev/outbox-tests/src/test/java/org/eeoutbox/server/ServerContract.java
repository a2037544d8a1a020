package org.eeoutbox.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.testing.Http;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.TestApp;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an application can rely on, on every server and database. */
abstract class ServerContract {
    String topic;
    String account;
    TestApp app;
    Receiver queue;

    abstract TestApp app();

    abstract String brokerUrl();

    @BeforeEach
    void connect() {
        topic = Scratch.name("topic");
        account = Scratch.name("account");
        app = app();
        app.sql(TestApp.ACCOUNTS);
        app.commit("open " + account);
        queue = new Receiver(brokerUrl(), topic);
    }

    @AfterEach
    void disconnect() throws Exception {
        queue.close();
    }

    String publish(Object payload) {
        return "publish " + topic + " k " + payload;
    }

    String credit() {
        return "credit " + account;
    }

    /** For an inbox that starts its own transaction: in an EAR, the caller's persistence context is out of reach there. */
    String creditBySql() {
        return "sql UPDATE test_account SET balance = balance + 1 WHERE id = '" + account + "'";
    }

    /** Runs a step of the inbox with nothing else in its transaction. */
    abstract List<String> alone(String step);

    int balance() {
        return Integer.parseInt(app.sql("SELECT balance FROM test_account WHERE id = '" + account + "'")
                .get(0));
    }

    /** A later event of the key arrives alone, so none came before it. */
    void assertNothingCommitted() {
        app.commit(publish(99));
        queue.expect(99);
        assertThat(balance()).isZero();
    }

    @Test
    void atomicACommitKeepsBothDataAndEvent() {
        String id = app.commit(credit(), publish(1)).get(0);
        assertThat(queue.await(1))
                .singleElement()
                .extracting(event -> event.id().toString())
                .isEqualTo(id);
        assertThat(balance()).isOne();
    }

    @Test
    void atomicARollbackKeepsNeither() {
        assertThatThrownBy(() -> app.commit(credit(), publish(1), "flush", "throw"))
                .hasMessageContaining("thrown by the script");
        assertNothingCommitted();
    }

    @Test
    void atomicAFailureAtTheApplicationsFlushKeepsNeither() {
        assertThatThrownBy(() -> app.commit(publish(1), credit(), "open " + "x".repeat(21)))
                .hasMessageContaining("too long");
        assertNothingCommitted();
    }

    @Test
    void atomicAFailureAtTheEventsOwnInsertKeepsNeither() {
        app.sql("ALTER TABLE outbox_pending ADD CONSTRAINT test_refusal CHECK (payload <> '13')");
        try {
            assertThatThrownBy(() -> app.commit(credit(), publish(12), publish(13)))
                    .hasMessageFindingMatch("(?i)test_refusal");
        } finally {
            app.sql("ALTER TABLE outbox_pending DROP CONSTRAINT test_refusal");
        }
        assertNothingCommitted();
    }

    @Test
    void aFailedInsertDoesNotQuoteThePayload() {
        app.sql("ALTER TABLE outbox_pending ADD CONSTRAINT test_refusal CHECK (payload NOT LIKE '4111%')");
        try {
            // One event is persisted as an entity, and two share a native statement.
            String refused = publish(411141114111L);
            for (String[] steps : new String[][] {{refused}, {publish(1), refused}}) {
                assertThatThrownBy(() -> app.commit(steps))
                        .hasMessageFindingMatch("(?i)test_refusal")
                        .hasMessageNotContaining("411141114111");
            }
        } finally {
            app.sql("ALTER TABLE outbox_pending DROP CONSTRAINT test_refusal");
        }
    }

    @Test
    void atomicAFailureAfterTheEventsInsertKeepsNeither() {
        assertThatThrownBy(() -> app.commit(credit(), publish(1), "throw-at-completion 3"))
                .hasMessageContaining("409");
        assertThatThrownBy(() -> app.commit(publish(2), "throw-at-completion 3"))
                .hasMessageContaining("409");
        assertNothingCommitted();
    }

    @Test
    void atomicARefusedEventRollsBackEvenIfTheCallerCatches() {
        assertThat(app.commit(credit(), publish(1), "catching " + publish("{oops"))
                        .get(1))
                .startsWith("OutboxException: The payload is not valid JSON");
        assertNothingCommitted();
    }

    @Test
    void atomicPublishingWithoutATransactionIsRefused() {
        assertThatThrownBy(() -> app.run(publish(1)))
                .hasMessageContaining("OutboxException: publish needs a transaction");
        assertNothingCommitted();
    }

    @Test
    void atomicAnEventPublishedWhileTheTransactionCompletesIsKept() {
        String late = "publish-at-completion " + topic + " k ";
        app.commit(publish(1), credit(), late + "3 4", late + "2 1");
        app.commit(late + "4 1");
        queue.expect(1, 2, 3, 4);
    }

    @Test
    void orderedByKeyCallOrderHoldsWithinATransaction() {
        app.commit(IntStream.rangeClosed(1, 300).mapToObj(this::publish).toArray(String[]::new));
        queue.expectRange(300);
    }

    @Test
    void orderedByKeyCommitOrderHoldsOnOneBusinessRow() {
        // With the move held back, only the order in which seq was drawn can decide.
        var head = app.commitLater(
                "sql SELECT * FROM outbox_head FOR UPDATE", "signal head" + topic, "await move" + topic);
        app.run("await head" + topic);
        var second = app.commitLater(publish(2), "signal published" + topic, "await locked" + topic, credit());
        app.commit(
                "await published" + topic,
                publish(1),
                "sql UPDATE test_account SET balance = 7 WHERE id = '" + account + "'",
                "signal locked" + topic,
                "await flushing " + account);
        second.join();
        app.run("signal move" + topic);
        head.join();
        queue.expect(1, 2);
    }

    @Test
    void aConnectionThatIsTurnedToATenantsSchemaPublishesAndConsumes() {
        String once = "once stock " + topic + " > " + publish(1);
        app.commit("in-tenant", once, once, publish(2));
        queue.expect(1, 2);
    }

    @Test
    void ticksAloneDeliverEverything() {
        // An insert by SQL wakes nothing.
        String rows = IntStream.rangeClosed(1, 2500)
                .mapToObj(n -> "('%s', 'T', '%s', '%s')".formatted(topic, n % 7, n))
                .collect(Collectors.joining(","));
        app.sql("INSERT INTO outbox_pending (topic, event_type, event_key, payload) VALUES " + rows);
        queue.expectRange(2500);
    }

    @Test
    void aDelayedEventWaitsAndHoldsUpNothing() throws Exception {
        Instant due = Instant.now().plusSeconds(4);
        app.commit("publish-at " + topic + " k 2 " + due, publish(1));
        queue.expect(1, 2);
        assertThat(queue.messages().get(1).getJMSTimestamp()).isGreaterThanOrEqualTo(due.toEpochMilli());
    }

    @Test
    void aDelayKeepsItsInstantAcrossBothClockChanges() {
        List<Instant> times = Stream.of(
                        "2040-03-25T00:30:00Z", "2040-03-25T01:30:00Z", "2040-10-28T00:30:00Z", "2040-10-28T01:30:00Z")
                .map(Instant::parse)
                .toList();
        times.forEach(time -> app.commit("publish-at " + topic + " k 1 " + time));
        assertThat(app.sql("SELECT " + epochSeconds("wait_until") + " FROM outbox_pending WHERE topic = '" + topic
                        + "' ORDER BY seq"))
                .isEqualTo(
                        times.stream().map(time -> "" + time.getEpochSecond()).toList());
    }

    @Test
    void orderedByKeyManyEventsOfOneTransactionKeepTheirOrderAndTheirDelays() {
        var steps = new ArrayList<String>();
        for (int payload = 1; payload <= 78; payload++) {
            steps.add(
                    payload % 7 == 0
                            ? "publish-at " + topic + " k " + payload + " 2001-01-01T00:00:00Z"
                            : publish(payload));
        }
        steps.add(40, "publish-at " + topic + " k 999 2040-01-01T00:00:00Z");
        app.commit(steps.toArray(String[]::new));
        queue.expectRange(78);
        assertThat(app.sql("SELECT payload FROM outbox_pending WHERE topic = '" + topic + "'"))
                .containsExactly("999");
    }

    @Test
    void everyPartOfAnEventRoundTrips() {
        app.commit("publish-all-kinds " + topic);
        List<Envelope> events = queue.await(3);
        assertThat(events.get(0))
                .extracting(
                        Envelope::key, Envelope::tenant, Envelope::payloadVersion, Envelope::headers, Envelope::payload)
                .containsExactly(
                        "鍵 😀 ",
                        "acme",
                        "2",
                        Map.of(
                                "text",
                                "支払い 😀",
                                "small",
                                1,
                                "large",
                                1L,
                                "real",
                                1.0,
                                "flag",
                                true,
                                "JMSCorrelationID",
                                "order-7"),
                        Payload.of("{\"text\":\"é 😀 \\u0000\"}", "application/json"));
        assertThat(events.get(0).source()).matches("/(shop|team|app)");
        assertThat(events.get(1).payload()).isEqualTo(Payload.of(new byte[] {0, -1}, "image/png"));
        assertThat(events.get(2).payload().text()).hasSize(4 << 20);
    }

    @Test
    void anEventCarriesTheCurrentSpanOrElseTheRequestsTrace() {
        String request = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        String span = "00-11111111111111111111111111111111-2222222222222222-00";
        Http.post(app.url() + "/script", publish(1), "traceparent", request);
        Http.post(app.url() + "/script", "in-span " + span + " " + publish(2), "traceparent", request);
        Http.post(app.url() + "/script", publish(3), "traceparent", "nonsense");
        app.commit(publish(4));
        assertThat(queue.await(4)).extracting(Envelope::traceparent).containsExactly(request, span, null, null);
    }

    @Test
    void appliedOnceAnEventRunsOncePerConsumerName() {
        String once = "once stock " + topic + " > sleep 2500 > " + credit();
        var threads = Stream.generate(() -> app.commitLater(once)).limit(8).toList();
        assertThat(threads.stream().flatMap(thread -> thread.join().stream()))
                .containsOnlyOnce("true")
                .hasSize(8);
        assertThat(alone("once audit " + topic + " > " + creditBySql())).containsExactly("true");
        assertThat(balance()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"throw", "error"})
    void appliedOnceNoMarkCommitsWithoutItsEffect(String failure) {
        String once = "once stock " + topic + " > " + creditBySql();
        assertThat(app.commit("catching " + once + " > " + failure).get(0)).contains("thrown by the script");
        assertThat(alone("catching " + once + " > " + failure).get(0)).contains("thrown by the script");
        assertThat(alone(once)).containsExactly("true");
        assertThat(balance()).isOne();
    }

    @Test
    void appliedOnceAnEffectThatDoomsItsTransactionIsNotReportedAsApplied() {
        assertThatThrownBy(() -> alone("once stock " + topic + " > catching " + publish("{")))
                .hasMessageContaining("was not applied");
    }

    @Test
    void appliedOnceADuplicateLeavesTheRestOfItsTransactionAlone() {
        alone("once stock " + topic);
        assertThat(app.commit(credit(), "flush", "once stock " + topic + " > throw", credit()))
                .containsExactly("false");
        assertThat(balance()).isEqualTo(2);
    }

    String epochSeconds(String column) {
        return "CAST(EXTRACT(EPOCH FROM " + column + ") AS BIGINT)";
    }
}
