package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes of one outbox whose settings name two brokers. */
@Tag("slow")
class OtherBrokerIT extends RelayRig {
    private final Logger logger = Logger.getLogger("org.eeoutbox.internal.transport.BrokerCheck");
    private final List<String> logged = new CopyOnWriteArrayList<>();
    private String otherUrl;
    private Receiver other;

    @BeforeEach
    void startTheOtherBroker() throws Exception {
        var broker = new Broker(Scratch.folder("artemis"), 0);
        otherUrl = broker.start();
        closeLater(broker::stop);
        other = closeLater(new Receiver(otherUrl, "t"));
        var handler = new Handler() {
            @Override
            public void publish(LogRecord line) {
                logged.add(line.getMessage());
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        };
        logger.addHandler(handler);
        closeLater(() -> logger.removeHandler(handler));
    }

    /** It has had no event yet. */
    private TestNode firstNode(String... settings) {
        TestNode node = node(settings);
        eventually(
                () -> assertThat(tables.rows("SELECT url FROM outbox_broker")).hasSize(1));
        return node;
    }

    private void startARefusedNode() {
        node("broker.url=" + otherUrl);
        eventually(() -> assertThat(logged)
                .anySatisfy(line -> assertThat(line).contains("sends nothing: ", otherUrl, "outbox.broker.url")));
    }

    /** Instead of waiting out a challenge. */
    private void letTimePass() {
        tables.update("UPDATE outbox_broker SET challenged_at = challenged_at - INTERVAL '1 minute'");
    }

    private void assertSentToTheOther(Object... payloads) {
        eventually(() -> {
            letTimePass();
            assertThat(other.payloads()).hasSize(payloads.length);
        });
        other.expect(payloads);
    }

    @Test
    void orderedByKeyANodeWithAnotherPrefixSendsNothing() {
        firstNode("destination-prefix=staging.");
        node();
        eventually(() -> assertThat(logged)
                .anySatisfy(line -> assertThat(line).contains("sends nothing: ", "with the prefix staging.")));
        var queue = receive("staging.t");
        for (int n = 1; n <= 100; n += 10) {
            tables.publishRange("t", n, n + 9, 3);
            queue.await(n + 9);
        }
        queue.expectRange(100);
        eventually(() -> assertThat(
                        store.backlog().status(Tenants.ALL).lanes().get(0).queue())
                .isNotNull());
    }

    @Test
    void orderedByKeyANodeWithAnotherBrokerSendsNothingAndSaysWhy() {
        firstNode();
        startARefusedNode();
        var queue = receive("t");
        for (int n = 1; n <= 200; n += 10) {
            tables.publishRange("t", n, n + 9, 3);
            queue.await(n + 9);
        }
        queue.expectRange(200);
        assertThat(other.payloads()).isEmpty();
    }

    @Test
    void aRefusedNodeDoesNotTakeOverWhileTheOthersRestartButDoesAtAResume() {
        TestNode first = firstNode();
        startARefusedNode();
        first.outbox().close();
        tables.publish("t", "k", 1);
        steadily(Duration.ofSeconds(2), () -> {
            letTimePass();
            assertThat(other.payloads()).isEmpty();
        });
        store.lanes().setPaused("t", null, false, ANN);
        assertSentToTheOther(1);
    }

    @Test
    void aMoveNodeByNodeEndsWithAllOnTheNewBroker() {
        TestNode last = firstNode();
        startARefusedNode();
        last.outbox().close();
        TestNode restarted = node("broker.url=" + otherUrl);
        tables.publish("t", "k", 1);
        assertSentToTheOther(1);
        restarted.outbox().close();
        tables.publish("t", "k", 2);
        other.expect(1, 2);
    }

    @Test
    void aNodeThatWasCutOffDuringAMoveSendsNothingToTheOldBroker() {
        TestNode old = firstNode();
        old.databaseLink().cut();
        node("broker.url=" + otherUrl);
        tables.publish("t", "k", 1);
        // In real time, which the old node goes by.
        other.expect(1);
        old.databaseLink().restore();
        for (int n = 2; n <= 30; n++) {
            tables.publish("t", "k", n);
            old.outbox().scheduler().wake();
            other.await(n);
        }
        other.expectRange(30);
    }

    @Test
    void twoUrlsOfOneBrokerAreNoConflict() {
        firstNode().brokerLink().cut();
        node();
        tables.publish("t", "k", 1);
        receive("t").expect(1);
        assertThat(logged).isEmpty();
    }

    @Test
    void nodesThatCannotAskTheirBrokerAgreeByAGivenId() {
        firstNode("broker.id=main").brokerLink().cut();
        node("broker.url=jndi:jms/theirs", "broker.id=main");
        tables.publish("t", "k", 1);
        receive("t").expect(1);
        assertThat(logged).isEmpty();
    }

    @Test
    void aUrlThatLeadsNowhereKeepsNoOtherNodeFromSending() {
        node("broker.url=tcp://127.0.0.1:" + Scratch.port());
        tables.publish("t", "k", 1);
        tables.awaitStall("t", 1, ".");
        node();
        receive("t").expect(1);
        assertThat(logged).isEmpty();
    }
}
