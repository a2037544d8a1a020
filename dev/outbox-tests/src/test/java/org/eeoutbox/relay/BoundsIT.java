package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Scope;
import org.eeoutbox.testing.Receiver;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work is counted and not timed: statements, attempts and callbacks, at ten times the usual size. */
class BoundsIT extends RelayRig {
    @ParameterizedTest
    @ValueSource(ints = {5000, 50_000})
    @Tag("slow")
    void aHealthyTopicDoesNotQueueBehindStalledOnes(int stalled) {
        artemis()
                .getAddressSettingsRepository()
                .addMatch(
                        "typo.#",
                        new AddressSettings().setAutoCreateQueues(false).setAutoCreateAddresses(false));
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload) SELECT 'typo.' || n, 'T', n FROM generate_series(1, ?) n",
                stalled);
        while (store.move(10_000, 1 << 20).events() > 0) {
            tables.update(
                    "UPDATE outbox_lane SET stalls = 1, stall_reason = 'no queue', stalled_since = now(), retry_at = now() WHERE stalls = 0");
        }
        node();
        Receiver queue = receive("t");
        String attempts = "SELECT SUM(stalls) FROM outbox_lane";
        eventually(() -> assertThat(tables.number(attempts)).isGreaterThan(stalled + 20));

        for (int event = 1; event <= 3; event++) {
            long before = tables.number(attempts);
            long start = System.nanoTime();
            tables.publish("t", "k", event);
            queue.await(event);
            System.out.printf(
                    "Beside %s stalled topics, an event took %s ms%n",
                    stalled, (System.nanoTime() - start) / 1_000_000);
            assertThat(tables.number(attempts) - before)
                    .as("attempts of stalled topics meanwhile")
                    .isLessThan(500);
        }
    }

    @Test
    void readersThatWaitOnOtherTopicsAreNotWoken() {
        Feed feed = node().outbox().feed();
        var woken = new AtomicInteger();
        long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
        for (int reader = 0; reader < 5000; reader++) {
            assertThat(feed.watch()
                            .await(
                                    new Scope(Set.of("quiet" + reader), null, null),
                                    0,
                                    deadline,
                                    woken::incrementAndGet))
                    .isTrue();
        }

        tables.publishRange("t", 1, 100, 5);
        tables.assertDrainedWithoutBlame();
        tables.publish("quiet7", "k", 1);

        eventually(() -> assertThat(woken).hasPositiveValue());
        steadily(Duration.ofMillis(500), () -> assertThat(woken).hasValue(1));
    }

    @Test
    void aReaderIsRefusedWhileTheFeedsConnectionsAreAllTaken() throws Exception {
        Feed feed = nodeWithoutTicks().outbox().feed();
        ExecutorService readers = Executors.newCachedThreadPool();
        closeLater(readers::shutdown);
        try (java.sql.Connection lock = tables.begin("LOCK TABLE outbox_head")) {
            for (int reader = 0; reader < 4; reader++) {
                readers.execute(feed::head);
            }
            eventually(() -> assertThat(
                            tables.number(
                                    "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"))
                    .isEqualTo(4));

            assertThatThrownBy(feed::head)
                    .isInstanceOfSatisfying(
                            Refusal.class, refusal -> assertThat(refusal.kind()).isEqualTo(Refusal.Kind.BUSY));
        }
    }

    @Test
    void aBrokersHostThatDoesNotAnswerStallsTheTopicWithinItsLease() throws Exception {
        // A port whose queue of connections is full leaves a new one unanswered.
        ServerSocket silent = closeLater(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        assertThatThrownBy(() -> {
                    for (int waiting = 0; waiting < 10; waiting++) {
                        closeLater(new Socket()).connect(silent.getLocalSocketAddress(), 200);
                    }
                })
                .isInstanceOf(SocketTimeoutException.class);
        tables.publish("t", "k", 1);

        node("broker.url=tcp://127.0.0.1:" + silent.getLocalPort(), "relay.send-timeout=1s", "relay.lease=4s");

        eventually(() -> {
            assertThat(tables.number("SELECT COUNT(*) FROM outbox_lane WHERE stalls > 1"))
                    .isOne();
        });
        assertThat(tables.number(
                        "SELECT COUNT(*) FROM outbox_lane WHERE turned_at - stalled_since < INTERVAL '20 seconds'"))
                .isOne();
    }
}
