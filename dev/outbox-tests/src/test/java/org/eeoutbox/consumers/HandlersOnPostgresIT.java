package org.eeoutbox.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.eeoutbox.app.Rows;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Trouble;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Proxy;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;
import org.eeoutbox.testkit.DeployedOutbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HandlersOnPostgresIT extends HandlerContract {
    @Override
    Database newDatabase() {
        return Postgres.shared().newDatabase();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void patientADatabaseOutageAmidACallSpendsNothing(boolean causeIsHidden) {
        Proxy link = closeLater(new Proxy(Postgres.shared().port()));
        faults.put("1", (event, connection) -> {
            faults.clear();
            // Only an outage that outlasts the call can be told without its cause.
            if (causeIsHidden) {
                link.cut();
                CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(link::restore);
                throw new IllegalStateException("something");
            }
            link.drop();
            Rows.of(connection, "SELECT 1");
        });
        node(
                handlers(closeLater(new Tables(Postgres.shared().through(link, database))), "stock"),
                "retry.attempts=1",
                "relay.send-timeout=8s");
        tables.publish("t", "k", 1, 2);
        expect("stock", 1, 2);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void aFailureThatComesAfterItsTurnSpendsTheBudgetToo() {
        faults.put("1", (event, connection) -> {
            Thread.sleep(1500);
            throw new IllegalStateException("slow and wrong");
        });
        node("relay.send-timeout=1s", "retry.attempts=2");
        tables.publish("t", "k", 1);
        tables.awaitCounts(0, 0, 1);
        assertThat(tables.rows("SELECT error FROM outbox_attempt"))
                .hasSize(2)
                .containsOnly("IllegalStateException: slow and wrong");
    }

    @Test
    void containedAConsumerWhoseThreadsAllHangIsStalledAndTheOthersGoOn() {
        var stuck = new CountDownLatch(1);
        faults.put("1", (event, connection) -> stuck.await());
        node(handlers(tables, "mail", "stock"), "relay.send-timeout=1s", "handler.timeout=1s", "handler.threads=1");
        try {
            publish(1, 2, 2);
            tables.awaitConsumerStall("stock", 1, "has not returned");
            publish(3, 3, 3);
            expect("mail", 1, 2, 3);
        } finally {
            stuck.countDown();
        }
        expect("stock", 2, 3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void neverLostAnApplicationWithoutABrokerDoesNotEndAnothersEventsInTheLog(boolean startsFirst) {
        Runnable other = () -> node(handlers(tables), "source=/other", "broker.url=tcp://127.0.0.1:" + Scratch.port());
        if (!startsFirst) {
            other.run();
        }
        node();
        if (startsFirst) {
            other.run();
        }
        tables.publish("t", "k", 1);
        expect("stock", 1);
        tables.awaitStall("t", 1, ".");
        assertThat(way(tables.idOf("1"))).startsWith("destination queue:t WAITING");
    }

    @Test
    void trueStatusAConsumerThatNoNodeRunsShowsAndCanBeRemovedOnceNoneHasIt() {
        Outbox publisher = node("relay.enabled=false");
        node(handlers(tables), "source=/other", "route.t.destination=none");
        tables.publish("t", "k", 1);
        eventually(() -> assertThat(lane(STOCK).counts().waiting()).isOne());
        assertThat(lane(STOCK).removable()).isFalse();
        tables.update("UPDATE outbox_log SET logged_at = now() - INTERVAL '1 minute'");
        tables.update("UPDATE outbox_lane SET turned_at = now() - INTERVAL '1 minute' WHERE kind = 'CONSUMER'");
        assertThat(store.backlog().status(Tenants.ALL).troubles())
                .extracting(Trouble::duty)
                .containsExactly(Duty.APPLY);
        assertThat(lane(STOCK).removable()).isFalse();
        publisher.close();
        assertThat(lane(STOCK).removable()).isTrue();
    }

    @Test
    void trueStatusConsumersThatWaitForTheirTurnsOnABusyNodeAreBehindAndNotUnattended() {
        var handlers = new LocalHandlers(tables.pool());
        IntStream.range(0, 150).forEach(n -> handlers.on("c" + n, "t", null, (event, connection) -> Thread.sleep(100)));
        node(handlers, "handler.threads=1");
        publish(1, 200, 1);
        eventually(() ->
                assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(200));
        tables.update("UPDATE outbox_log SET logged_at = now() - INTERVAL '1 minute'");
        tables.update("UPDATE outbox_lane SET turned_at = now() - INTERVAL '1 minute' WHERE token IS NULL");

        eventually(
                () -> assertThat(store.backlog().status(Tenants.ALL).troubles()).isEmpty());
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_lane WHERE kind = 'CONSUMER' AND node IS NULL"))
                .as("consumers that have yet to have a turn")
                .isPositive();
    }

    @Test
    void theLanesComeBackAfterATestSuiteHasEmptiedTheTables() {
        node();
        tables.publish("t", "k", 1);
        expect("stock", 1);
        tables.awaitCounts(0, 0, 0);
        // It locks one table after another, and so can lose a deadlock to the running node.
        eventually(() -> assertThatNoException()
                .isThrownBy(() -> tables.update(
                        "TRUNCATE outbox_head, outbox_lane, outbox_log, outbox_passed, outbox_inbox, outbox_restore")));
        tables.publish("t", "k", 2);
        expect("stock", 1, 2);
        tables.awaitCounts(0, 0, 0);
    }

    @Test
    void theTestKitWaitsUntilNothingIsLeftAndNamesWhatIs() throws Exception {
        var outbox = new DeployedOutbox(tables.pool());
        faults.put("1", (event, connection) -> {
            Thread.sleep(500);
            Rows.of(connection, "INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('t', 'T', '2')");
        });
        fail(3, new IllegalStateException());
        node();
        tables.publish("t", "k", 1, 3);
        assertThat(outbox.awaitIdle(Duration.ofMinutes(1)).parked()).isOne();
        assertThat(tables.effects("stock")).containsExactly("1", "2");

        store.lanes().setPaused("t", STOCK, true, ANN);
        tables.publish("t", null, 4);
        assertThatThrownBy(() -> outbox.awaitIdle(Duration.ofSeconds(2)))
                .hasMessageContaining("the consumer stock of t has 1 waiting and 0 retrying, and is paused");
    }
}
