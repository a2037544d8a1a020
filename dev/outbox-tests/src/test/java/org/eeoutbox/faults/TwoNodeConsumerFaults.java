package org.eeoutbox.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eeoutbox.testing.DatabaseServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults on the way from the broker to the effect. The topic {@code postings} is received as {@code ledger}. */
abstract class TwoNodeConsumerFaults extends TwoNodes {
    TwoNodeConsumerFaults(DatabaseServer server) {
        super(server);
    }

    @BeforeEach
    void forgetEffects() {
        tables.update("DELETE FROM test_effect");
    }

    private void publish(String to, int from, int through) {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload) SELECT ?, 'Counted', n % 3, n FROM "
                        + tables.numbers(from, through) + " ORDER BY n",
                to);
    }

    private void assertApplied(int events) {
        tables.awaitEffects("ledger", events);
        tables.awaitCounts(0, 0, 0);
        assertThat(tables.effects("ledger")).hasSize(events);
        assertThat(
                        tables.rows(
                                "SELECT error FROM outbox_attempt a JOIN outbox_lane l ON l.id = a.lane_id WHERE l.kind = 'CONSUMER'"))
                .isEmpty();
    }

    /** Waits until one node is receiving, and has just received the events 1 to 3. */
    private Side receiving() {
        publish("postings", 1, 3);
        assertApplied(3);
        return tables.rows("SELECT node FROM outbox_receiver").contains(a.node.name()) ? a : b;
    }

    @ParameterizedTest
    @ValueSource(strings = {"test_effect", "repeats = repeats"})
    void appliedOnceWhenKilledAmidAHandlerOrBetweenItsCommitAndTheCursors(String at) throws Exception {
        b.node.signal("STOP");
        // Closing the pool's connections makes the driver send each statement's text again.
        a.databaseLink.drop();
        var handling = new AtomicBoolean();
        a.databaseLink.onRequest(request -> {
            handling.compareAndSet(false, request.contains("test_effect"));
            if (handling.get() && request.contains(at)) {
                a.databaseLink.freeze();
            }
        });
        publish("ledger", 1, 30);
        eventually(() -> assertThat(a.databaseLink.isHoldingBack()).isTrue());
        a.kill();
        assertThat(tables.effects("ledger").isEmpty()).isEqualTo(at.equals("test_effect"));
        b.node.signal("CONT");
        publish("ledger", 31, 40);
        assertApplied(40);
    }

    @Test
    void appliedInOrderWhenANodeSleepsPastItsLeaseAmidAHandler() throws Exception {
        b.node.signal("STOP");
        a.databaseLink.drop();
        CountDownLatch reached = a.databaseLink.before("test_effect", a.databaseLink::freeze);
        publish("ledger", 1, 30);
        reached.await();
        a.node.signal("STOP");
        a.databaseLink.restore();
        b.node.signal("CONT");
        // The other node finds the sleeper's mark, and holds that key.
        eventually(() -> assertThat(tables.counts().held()).isPositive());
        a.node.signal("CONT");
        assertApplied(30);
    }

    @Test
    void appliedOnceWhenTheReceiverIsKilledBetweenTheLogAndItsAcknowledgement() throws Exception {
        Side victim = receiving();
        String received = "SELECT COUNT(origin) FROM outbox_log";
        long before = tables.number(received);
        victim.databaseLink.drop();
        CountDownLatch appending = victim.databaseLink.before("resume_at = ", victim.consumerLink::freezeRequests);
        publish("postings", 4, 30);
        appending.await();
        eventually(() -> assertThat(tables.number(received)).isGreaterThan(before));
        victim.kill();
        publish("postings", 31, 40);
        assertApplied(40);
        assertThat(tables.number(received) - before)
                .as("with those that came again")
                .isGreaterThan(37);
    }

    @Test
    void appliedInOrderWhenTheReceiverSleepsPastItsLeaseWithMessagesInHand() throws Exception {
        Side sleeper = receiving();
        sleeper.node.signal("STOP");
        publish("postings", 4, 30);
        tables.awaitEffects("ledger", 30);
        sleeper.node.signal("CONT");
        publish("postings", 31, 40);
        assertApplied(40);
    }
}
