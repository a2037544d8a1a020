package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.time.Duration;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.eeoutbox.testing.Receiver;
import org.junit.jupiter.api.Test;

/** What an event waits for is counted on the wire, and not timed. */
class QuickPathIT extends RelayRig {
    /** How Artemis's commit packet starts: its length, 17, and its type, 43. */
    private static final String COMMIT = "\u0011+";

    private static final String PING = "\u0011\n";
    private static final String MESSAGE = "cloudEvents_id";

    /** It does not tick, and has sent on each of its connections. */
    private TestNode flowingNode(Receiver queue) {
        TestNode node = nodeWithoutTicks();
        eventually(() -> {
            node.outbox().scheduler().tick();
            assertThat(tables.number("SELECT COUNT(*) FROM outbox_restore")).isOne();
        });
        IntStream.rangeClosed(1, 4).forEach(payload -> send(node, queue, payload));
        return node;
    }

    private void send(TestNode node, Receiver queue, int payload) {
        tables.publish("t", "k", payload);
        node.outbox().scheduler().wake();
        queue.expectRange(payload);
        eventually(() ->
                assertThat(tables.rows("SELECT sent, token FROM outbox_lane")).containsExactly(payload + " null"));
    }

    @Test
    void anEventWaitsForOneStatement() {
        Receiver queue = receive("t");
        TestNode node = flowingNode(queue);
        var statements = new AtomicInteger();
        var waitedFor = new CopyOnWriteArrayList<Integer>();
        node.databaseLink().onRequest(request -> statements.incrementAndGet());
        node.brokerLink().onRequest(request -> {
            if (request.contains(MESSAGE)) {
                waitedFor.add(statements.get());
            }
        });
        for (int payload = 5; payload < 25; payload++) {
            statements.set(0);
            send(node, queue, payload);
        }
        // Now and then the pool checks a connection, or the node its broker.
        assertThat(waitedFor).hasSize(20).filteredOn(count -> count == 1).hasSizeGreaterThan(12);
    }

    @Test
    void anEventWaitsForTwoRoundTripsToTheBroker() {
        Receiver queue = receive("t");
        TestNode node = flowingNode(queue);
        var requests = new CopyOnWriteArrayList<String>();
        node.brokerLink().onRequest(requests::add);
        node.brokerLink().freezeReplies();
        tables.publish("t", "k", 5);
        node.outbox().scheduler().wake();
        eventually(() -> assertThat(requests).anyMatch(request -> request.contains(MESSAGE)));
        steadily(Duration.ofMillis(500), () -> assertThat(requests).noneMatch(request -> request.contains(COMMIT)));

        requests.clear();
        node.brokerLink().onRequest(request -> {
            if (!request.startsWith(PING)) {
                requests.add(request);
                node.brokerLink().freezeReplies();
            }
        });
        node.brokerLink().thawReplies();
        queue.expectRange(5);
        assertThat(requests.get(0)).contains(COMMIT);
        node.brokerLink().restore();
    }

    @Test
    void aBacklogTakesOneClaimAndAPauseEndsItAfterTheBatchInFlight() {
        tables.update("CREATE TABLE claims (cursor_position BIGINT)");
        tables.update(
                "CREATE FUNCTION note() RETURNS TRIGGER LANGUAGE plpgsql AS 'BEGIN INSERT INTO claims VALUES (NEW.cursor_position); RETURN NEW; END'");
        tables.update(
                "CREATE TRIGGER note AFTER UPDATE ON outbox_lane FOR EACH ROW WHEN (OLD.token IS NULL AND NEW.token IS NOT NULL) EXECUTE FUNCTION note()");
        tables.publishRange("t", 1, 200, 7);
        store.move(1000, 1 << 20);
        TestNode node = nodeWithoutTicks("relay.batch-events=10");
        var seen = new AtomicInteger();
        node.brokerLink().onRequest(request -> {
            if (request.contains("cloudEvents_sequence")
                    && request.contains("0000000095")
                    && seen.getAndIncrement() == 0) {
                store.lanes().setPaused("t", null, true, ANN);
            }
        });
        node.outbox().scheduler().tick();

        eventually(() -> assertThat(tables.rows("SELECT cursor_position, token FROM outbox_lane"))
                .containsExactly("100 null"));
        Receiver queue = receive("t");
        queue.expectRange(100);

        store.lanes().setPaused("t", null, false, ANN);
        node.outbox().scheduler().tick();
        queue.expectRange(200);
        assertThat(tables.rows("SELECT cursor_position FROM claims ORDER BY 1")).containsExactly("0", "100");
    }

    @Test
    void lookingAtManyIdleQueuesCostsNoStatementForEach() {
        TestNode node = nodeWithoutTicks();
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload) SELECT 'q' || n, 'T', n FROM generate_series(1, 40) n");
        eventually(() -> {
            node.outbox().scheduler().tick();
            assertThat(tables.number("SELECT COUNT(*) FROM outbox_queue WHERE messages = 1"))
                    .isEqualTo(40);
        });
        var statements = new AtomicInteger();
        var looks = new AtomicInteger();
        node.databaseLink().onRequest(request -> statements.incrementAndGet());
        node.brokerLink().onRequest(request -> looks.addAndGet(request.contains("getAddressSettingsAsJSON") ? 1 : 0));
        eventually(() -> {
            Thread.sleep(1100);
            statements.set(0);
            looks.set(0);
            node.outbox().scheduler().tick();
            Thread.sleep(1000);
            assertThat(looks).hasValueGreaterThanOrEqualTo(40);
            assertThat(statements).hasValueLessThan(15);
        });
    }

    @Test
    void anSqlProducersEventsNeedNoFurtherTickAndTheNodeThenGoesQuiet() {
        Receiver queue = receive("t");
        TestNode node = flowingNode(queue);
        tables.publish("t", "k", 5);
        node.outbox().scheduler().tick();
        for (int payload = 6; payload <= 9; payload++) {
            queue.expectRange(payload - 1);
            tables.publish("t", "k", payload);
        }
        queue.expectRange(9);

        var statements = new AtomicInteger();
        node.databaseLink().onRequest(request -> statements.incrementAndGet());
        eventually(() -> {
            int before = statements.get();
            steadily(Duration.ofSeconds(1), () -> assertThat(statements).hasValue(before));
        });
    }
}
