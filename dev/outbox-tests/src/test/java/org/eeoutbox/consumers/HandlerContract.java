package org.eeoutbox.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.eeoutbox.testing.Waiting.eventually;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.Payload;
import org.eeoutbox.Unavailable;
import org.eeoutbox.Unprocessable;
import org.eeoutbox.app.Rows;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.control.Change;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Trouble;
import org.junit.jupiter.api.Test;

/** What handlers can rely on, on every database. */
abstract class HandlerContract extends ConsumerRig {
    @Test
    void appliedInOrderKeysRunSideBySideOnTwoNodesWithoutABroker() {
        var together = new CyclicBarrier(4);
        IntStream.rangeClosed(1, 4)
                .forEach(n -> faults.put("" + n, (event, connection) -> together.await(30, TimeUnit.SECONDS)));
        Outbox first = node();
        node();
        publish(1, 1500, 9);
        tables.awaitEffects("stock", 1500);
        tables.assertDrainedWithoutBlame();
        assertThat(first.status().status(Tenants.ALL).troubles()).isEmpty();
        assertThat(store.statistics().totals().applied()).isEqualTo(Map.of("stock", 1500L));
        assertThat(way(tables.idOf("7"))).containsExactly("destination none LOGGED", "consumer stock APPLIED");
    }

    @Test
    void containedAFailureParksForOneConsumerAndHoldsOnlyItsKey() {
        fail(1, new LinkageError("no good"));
        node(handlers(tables, "mail", "stock"));
        tables.publish("t", "a", 1, 2);
        tables.publish("t", "b", 3);
        tables.awaitCounts(0, 1, 1);
        expect("stock", 3);
        tables.awaitEffects("mail", 3);
        UUID id = tables.idOf("1");
        assertThat(way(id))
                .containsExactly("destination none LOGGED", "consumer mail APPLIED", "consumer stock PARKED");
        assertThat(store.details()
                        .detail(tables.idOf("2"), null, Tenants.ALL)
                        .orElseThrow()
                        .behind())
                .isEqualTo(id);
        assertThat(store.parked()
                        .list(ParkedFilter.ALL.at(STOCK), new Paging(null, 9), Tenants.ALL)
                        .items())
                .extracting(
                        ParkedEvent::topic,
                        ParkedEvent::consumer,
                        ParkedEvent::attempts,
                        ParkedEvent::held,
                        ParkedEvent::error)
                .containsExactly(tuple("t", "stock", 3, 1L, "LinkageError: no good"));

        faults.clear();
        assertThat(store.actions().replay(id, Endpoint.consumer("mail"), ANN)).isFalse();
        assertThat(store.actions().replay(id, null, ANN)).isTrue();
        expect("stock", 3, 1, 2);
        assertThat(tables.effects("mail")).hasSize(3);
    }

    @Test
    void anEventThatIsParkedOnSeveralLanesIsMendedOnEachApart() {
        node(handlers(tables, "mail", "stock"));
        tables.publish("t", "k", "{", 2);
        tables.awaitCounts(0, 2, 2);
        UUID id = tables.idOf("{");
        Page<ParkedEvent> first = store.parked().list(ParkedFilter.ALL, new Paging(null, 1), Tenants.ALL);
        Page<ParkedEvent> second = store.parked().list(ParkedFilter.ALL, new Paging(first.next(), 1), Tenants.ALL);
        assertThat(Stream.of(first, second).map(page -> page.items().get(0).consumer()))
                .containsExactly("mail", "stock");
        assertThat(store.parked().causes(new ParkedFilter("t", null, null, null, null, null, null, null), Tenants.ALL))
                .extracting(Causes::parked, Causes::held)
                .containsExactly(2L, 2L);
        assertThatThrownBy(() -> store.actions().discard(id, null, ANN)).hasMessageContaining("several lanes");

        store.actions().replace(id, STOCK, (event, lane) -> event.with(Payload.of("1", Payload.JSON), null), ANN);
        expect("stock", 1, 2);
        tables.awaitCounts(0, 1, 1);
        assertThat(Stream.of(STOCK, Endpoint.consumer("mail"))
                        .map(at -> store.details()
                                .content(id, at, Tenants.ALL)
                                .orElseThrow()
                                .payload()
                                .text()))
                .containsExactly("1", "{");
        assertThat(store.log().read(Scope.ALL, 0, 9, 9999).events())
                .as("the feed")
                .hasSize(2);

        store.actions().discard(id, Endpoint.consumer("mail"), ANN);
        expect("mail", 2);
        eventually(() -> assertThat(way(id)).endsWith("consumer mail DISCARDED", "consumer stock APPLIED"));
        assertThat(store.details().detail(id, null, Tenants.ALL).orElseThrow().audit())
                .extracting(AuditEntry::detail)
                .containsExactly("consumer mail", "consumer stock");
    }

    @Test
    void patientUnavailableBlamesNothingAndUnprocessableParksAtOnce() {
        fail(1, new IllegalStateException(new Unavailable("The warehouse is down")));
        fail(2, new Unprocessable("no such product"));
        node();
        tables.publish("t", "k", 1, 2);
        tables.awaitConsumerStall("stock", 4, "^The warehouse is down$");
        assertThat(lane(STOCK).stalled()).isTrue();
        faults.remove("1");
        tables.awaitCounts(0, 0, 1);
        expect("stock", 1);
        assertThat(tables.rows("SELECT error FROM outbox_attempt")).containsExactly("no such product");
    }

    @Test
    void appliedOnceAnErrorThatTheHandlerSwallowsNeverCountsAnEffectThatIsGone() {
        faults.put(
                "1",
                (event, connection) -> assertThatThrownBy(() -> Rows.of(connection, "SELECT * FROM nowhere"))
                        .isInstanceOf(SQLException.class));
        node();
        tables.publish("t", "k", 1);
        eventually(() -> assertThat(
                        tables.effects("stock").size() + tables.counts().parked())
                .isOne());
    }

    @Test
    void appliedOnceTheMarkIsTheInboxsOwn() {
        node();
        UUID id = UUID.randomUUID();
        tables.update(
                "INSERT INTO outbox_inbox (consumer, event_id) VALUES ('stock', ?), ('by-hand', ?)",
                id.toString(),
                id.toString());
        tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload) VALUES (?, 't', 'T', 'k', '1')",
                id.toString());
        tables.publish("t", "k", 2);
        expect("stock", 2);
        assertThat(way(id)).endsWith("consumer stock APPLIED", "consumer by-hand APPLIED");
    }

    @Test
    void containedAHandlerThatHangsHoldsOnlyItsKeyShowsAndCannotCommitOnceItIsGivenUp() {
        var stuck = new CountDownLatch(1);
        faults.put("1", (event, connection) -> stuck.await());
        Outbox node = node("relay.send-timeout=1s", "handler.timeout=3s");
        try {
            tables.publish("t", "a", 1, 2);
            eventually(() -> assertThat(tables.counts().held()).isOne());
            tables.publish("t", "b", 3);
            expect("stock", 3);
            tables.awaitCounts(0, 1, 1);
            assertThat(node.status().status(Tenants.ALL).troubles())
                    .singleElement()
                    .asString()
                    .contains("HANDLER", "stock.on has not returned");
            store.actions().discard(tables.idOf("1"), null, ANN);
            expect("stock", 3, 2);
        } finally {
            stuck.countDown();
        }
        eventually(
                () -> assertThat(node.status().status(Tenants.ALL).troubles()).isEmpty());
        expect("stock", 3, 2);
    }

    @Test
    void appliedInOrderACallMayOutlastTheLeaseWhileAnotherNodeTriesToo() {
        var calls = new AtomicInteger();
        faults.put("1", (event, connection) -> {
            calls.incrementAndGet();
            Thread.sleep(5000);
        });
        node("relay.send-timeout=1s", "relay.lease=3s");
        node("relay.send-timeout=1s", "relay.lease=3s");
        tables.publish("t", "k", 1, 2);
        expect("stock", 1, 2);
        assertThat(calls).hasValue(1);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void aNewConsumerStartsAtTheHeadUnlessItWasRewoundFirst() {
        node();
        publish(1, 5, 1);
        tables.awaitEffects("stock", 5);
        rewind("early", new LogRange.Position(2));
        node(handlers(tables, "early", "late"));
        publish(6, 6, 1);
        expect("early", 2, 3, 4, 5, 6);
        expect("late", 6);
        assertThat(way(tables.idOf("1"))).containsExactly("destination none LOGGED", "consumer stock APPLIED");

        assertThatThrownBy(() -> store.rewinds().rewind("t", "late", new LogRange.Position(99), ANN))
                .hasMessageContaining("never skips");
        rewind("late", new LogRange.Time(Instant.EPOCH));
        expect("late", 6, 1, 2, 3, 4, 5);
    }

    @Test
    void aRewindOffersAgainWhatWasParkedOrDiscardedAndRepeatsNothing() {
        Stream.of(2, 4).forEach(payload -> fail(payload, new Unprocessable("not yet")));
        node();
        publish(1, 5, 1);
        tables.awaitCounts(0, 3, 1);
        store.actions().discard(tables.idOf("2"), null, ANN);
        tables.awaitCounts(0, 1, 1);
        faults.clear();
        rewind("stock", new LogRange.Position(2));
        expect("stock", 1, 3, 2, 4, 5);
        tables.awaitCounts(0, 0, 0);
    }

    @Test
    void pauseAndDiscardAreForOneConsumerAndRetentionWaitsForItUntilItIsRemoved() throws Exception {
        node(handlers(tables, "mail", "stock"));
        store.lanes().setPaused("t", STOCK, true, ANN);
        publish(1, 3, 1);
        expect("mail", 1, 2, 3);
        tables.awaitCounts(3, 0, 0);
        assertThat(store.lanes().discard("t", STOCK, 1, ANN)).isEqualTo(new Change.Done(1));
        assertThat(store.details()
                        .detail(tables.idOf("1"), null, Tenants.ALL)
                        .orElseThrow()
                        .audit())
                .extracting(AuditEntry::action)
                .containsExactly("discard");
        assertThat(store.erasures()
                        .count(ErasureTarget.ofKeys("0"), Tenants.ALL)
                        .unsent())
                .isEqualTo(2);
        var keepNothing = new HistorySettings(Duration.ZERO, null, null, null);
        store.runRetention(keepNothing);
        assertThat(tables.rows("SELECT payload FROM outbox_log ORDER BY log_position"))
                .containsExactly("2", "3");

        stopNodes();
        Outbox without = node(handlers(tables, "mail"));
        assertThat(lane(STOCK))
                .extracting(LaneStatus::leftOver, LaneStatus::removable)
                .containsExactly(true, true);
        assertThat(without.status().status(Tenants.ALL).troubles())
                .extracting(Trouble::duty)
                .containsExactly(Duty.LANES);
        assertThat(store.lanes().remove("t", STOCK, ANN)).isEqualTo(new Change.Done(2));
        store.runRetention(keepNothing);
        assertThat(tables.rows("SELECT 1 FROM outbox_log UNION ALL SELECT 2 FROM outbox_passed"))
                .isEmpty();
        assertThat(without.status().status(Tenants.ALL).troubles()).isEmpty();
    }

    @Test
    void anErasureFreesItsKeyOnEveryLane() {
        node(handlers(tables, "mail", "stock"));
        tables.publish("t", "k", "{", 2);
        tables.awaitCounts(0, 2, 2);
        var target = ErasureTarget.ofIds(tables.idOf("{"));
        Step.all(after -> store.erasures().step(target, after, ANN));
        expect("mail", 2);
        expect("stock", 2);
        tables.assertDrainedWithoutBlame();
    }
}
