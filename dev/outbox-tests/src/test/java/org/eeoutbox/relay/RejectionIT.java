package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.status.Counts;
import org.eeoutbox.testing.Receiver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures for which an event is to blame. */
class RejectionIT extends RelayRig {

    @ParameterizedTest
    @ValueSource(strings = {"replay", "replace", "discard"})
    void containedABadEventHoldsOnlyItsOwnKeyUntilAnOperatorActs(String action) {
        var broken = new AtomicBoolean(true);
        converters.put("fussy", event -> {
            if (broken.get() && event.payload().text().equals("1")) {
                throw new IllegalStateException("cannot convert");
            }
            return event;
        });
        tables.publish("t", "K", 1, 2);
        tables.publish("t", "L", 101);
        node("route.t.converter=fussy");
        Receiver queue = receive("t");
        queue.expect(101);
        tables.publish("t", "K", 3);
        tables.publish("t", null, 102);
        queue.expect(101, 102);
        tables.awaitCounts(0, 2, 1);
        assertThat(
                        tables.rows(
                                "SELECT log_position, error FROM outbox_attempt WHERE node LIKE 'node%' AND stack_trace LIKE '%RejectionIT%'"))
                .hasSize(3)
                .containsOnly("1 IllegalStateException: cannot convert");

        UUID id = tables.idOf("1");
        switch (action) {
            case "replay" -> {
                broken.set(false);
                store.actions().replay(id, null, ANN);
                queue.expect(101, 102, 1, 2, 3);
            }
            case "replace" -> {
                store.actions()
                        .replace(id, null, (event, lane) -> event.with(Payload.of("1.0", Payload.JSON), null), ANN);
                queue.expect(101, 102, "1.0", 2, 3);
                assertThat(queue.events().get(2))
                        .extracting(Envelope::id, Envelope::position)
                        .containsExactly(id, 1L);
            }
            default -> {
                store.actions().discard(id, null, ANN);
                queue.expect(101, 102, 2, 3);
            }
        }
        tables.awaitCounts(0, 0, 0);
        assertThat(artemis().locateQueue("t").getMessagesAdded()).isEqualTo(action.equals("discard") ? 4 : 5);
    }

    @Test
    void aMalformedRowIsParkedAtOnceWithItsCause() {
        String insert = "INSERT INTO outbox_pending (topic, event_type, headers, payload) VALUES (?, 'T', ?, ?)";
        tables.update(insert, "t", null, "{oops");
        tables.update(insert, "t", null, null);
        tables.update(insert, "t", null, "1".repeat(5 << 20));
        tables.update(insert, "bad topic", null, "1");
        List<String> names = List.of("x trace", "ce-id", "1a", "AND", "JMSXGroupID", "_AMQ_DUPL_ID");
        names.forEach(name -> tables.update(insert, "t", "{\"" + name + "\": \"v\"}", "1"));
        tables.update(insert, "t", "{\"big\": \"" + "x".repeat(200 * 1024) + "\"}", "1");
        tables.publish("t", null, 7);
        node();
        receive("t").expect(7);
        tables.awaitCounts(0, 0, 11);
        List<String> causes = new ArrayList<>(
                List.of("not valid JSON", "needs one payload", "outbox.payload.max-size", "topic \"bad topic\""));
        names.forEach(name -> causes.add("header \"" + name + "\""));
        causes.add("header \"big\" passes the limit");
        assertThat(tables.rows("SELECT error FROM outbox_attempt ORDER BY log_position"))
                .zipSatisfy(causes, (error, cause) -> assertThat(error).contains(cause));
    }

    @Test
    void aRowAsOtherLanguagesWriteItGivesTheCleanEventOrNamesWhatIsAmbiguous() {
        String trace = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";
        String insert = """
                INSERT INTO outbox_pending (topic, event_type, headers, payload_version, traceparent, content_type, event_key, payload)
                VALUES ('t', 'T', ?, ?, ?, ?, ?, '1')""";
        tables.update(insert, "", "", "", "application/json", "k");
        tables.update(insert, "null", " ", " ", "Application/JSON; charset=UTF-8", "k");
        tables.update(insert, " [ ]\r\n", null, " " + trace.toUpperCase(Locale.ROOT) + "\n", "application/json", "k");
        tables.update(insert, null, null, null, "application/json", "");
        node();

        assertThat(receive("t").await(3))
                .allMatch(event -> event.headers().isEmpty() && event.payloadVersion() == null)
                .extracting(Envelope::traceparent)
                .containsExactly(null, null, trace);
        tables.awaitCounts(0, 0, 1);
        assertThat(tables.rows("SELECT error FROM outbox_held"))
                .singleElement()
                .asString()
                .contains("key is empty");
    }

    @Test
    void theEventThatTheBrokerRefusesIsFoundAndTheRestFlow() {
        refusedKeys.add("7");
        tables.publishRange("t", 1, 100, 10);
        node();
        tables.awaitCounts(0, 9, 1);
        Receiver queue = receive("t");
        assertThat(queue.await(90)).hasSize(90);
        assertThat(tables.rows("SELECT log_position, error FROM outbox_attempt"))
                .hasSize(3)
                .allMatch(row -> row.matches("7 .*refused by policy.*"));
        refusedKeys.clear();
        store.actions().replay(tables.idOf("7"), null, ANN);
        queue.expectRange(100);
    }

    @Test
    void anEventThatPassesOnARetryNeedsNoOperator() {
        refusedKeys.add("1");
        tables.publishRange("t", 1, 20, 2);
        node("retry.attempts=1000", "retry.max-delay=100ms");
        eventually(() -> assertThat(tables.counts())
                .extracting(Counts::retrying, Counts::held)
                .containsExactly(1L, 9L));
        refusedKeys.clear();
        receive("t").expectRange(20);
        tables.awaitCounts(0, 0, 0);
    }

    @Test
    void anEventIsBlamedForDroppedConnectionsOnlyIfOthersPass() {
        TestNode node = node();
        node.brokerLink().onRequest(request -> {
            if (request.contains("lethal")) {
                node.brokerLink().drop();
            }
        });
        tables.update("""
                INSERT INTO outbox_pending (topic, event_type, event_key, payload)
                VALUES ('t', 'T', 'a', '1'), ('t', 'lethal', 'b', '2'), ('t', 'T', 'b', '3'), ('t', 'T', 'a', '4')""");
        tables.awaitCounts(0, 1, 1);
        receive("t").expect(1, 4);
        assertThat(tables.rows("SELECT DISTINCT log_position FROM outbox_attempt"))
                .containsExactly("2");
    }

    @Test
    void anErrorOfAnyShapeIsStoredAsReadableText() {
        var messages = new HashMap<String, String>();
        messages.put("1", "x".repeat(998) + "😀".repeat(500_000));
        messages.put("2", "before\0after\uD83D");
        converters.put("wild", event -> {
            if (event.payload().text().equals("5")) {
                return event;
            }
            if (event.payload().text().equals("4")) {
                throw new NoClassDefFoundError("gone");
            }
            throw new IllegalStateException(messages.get(event.payload().text()));
        });
        node("route.t.converter=wild");
        tables.publish("t", null, 1, 2, 3, 4);
        tables.awaitCounts(0, 0, 4);
        assertThat(tables.rows("SELECT attempts, error FROM outbox_held ORDER BY log_position"))
                .containsExactly(
                        "3 IllegalStateException: " + "x".repeat(976) + "…",
                        "3 IllegalStateException: before\uFFFDafter\uFFFD",
                        "3 IllegalStateException",
                        "3 NoClassDefFoundError: gone");
        tables.publish("t", null, 5);
        receive("t").expect(5);
    }

    @Test
    void anEventCanFailPastAttempts32And64() {
        converters.put("never", event -> null);
        node("route.t.converter=never", "retry.attempts=70", "retry.first-delay=1ms", "retry.max-delay=2ms");
        tables.publish("t", "k", 1);
        tables.awaitCounts(0, 0, 1);
        assertThat(tables.rows("SELECT error FROM outbox_attempt"))
                .hasSize(70)
                .allMatch(error -> error.contains("returned null"));
    }

    @Test
    void orderedByKeyThousandsOfHeldEventsAreReleasedInOrderWhileMoreArrive() {
        tables.publish("t", "0", "{");
        tables.publishRange("t", 1, 5000, 1);
        node();
        node();
        tables.awaitCounts(0, 5000, 1);
        store.actions().discard(tables.idOf("{"), null, ANN);
        for (int from = 5001; from < 6000; from += 20) {
            tables.publishRange("t", from, from + 19, 1);
        }
        receive("t").expectRange(6000);
        tables.awaitCounts(0, 0, 0);
    }
}
