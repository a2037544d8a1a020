package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.control.Change;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Traffic;
import org.junit.jupiter.api.Test;

/** What the store does for operators, on every database. */
abstract class OperatorContract extends StoreRig {
    private static final Tenants ACME = new Tenants(Set.of("acme"));
    private static final Paging ALL = new Paging(null, 1000);

    @Test
    void aReplayReleasesTheKeyInOrderAndIsAudited() {
        UUID id = parkFirstOfThree();
        assertThat(store.backlog().status(Tenants.ALL).total())
                .extracting(Counts::waiting, Counts::held, Counts::parked)
                .containsExactly(0L, 2L, 1L);
        assertThat(store.actions().replay(tables.idOf("2"), null, ANN)).isFalse();
        assertThat(IntStream.range(0, 8).parallel().filter(i -> store.actions().replay(id, null, ANN)))
                .hasSize(1);
        assertThat(turn(null)).containsExactly("1", "2", "3");
        assertThat(store.backlog().status(Tenants.ALL).total()).isEqualTo(Counts.NONE);
        assertThat(tables.rows("SELECT operator, action, topic, event_id, reason FROM outbox_audit"))
                .containsExactly("ann replay t " + id + " because");
        assertThat(tables.rows("SELECT log_position, node, error FROM outbox_attempt"))
                .containsExactly("1 node no good");
    }

    @Test
    void aDiscardFreesTheKeyAndKeepsTheEventInTheLog() {
        UUID id = parkFirstOfThree();
        assertThat(store.actions().discard(id, null, ANN)).isTrue();
        assertThat(store.actions().replay(id, null, ANN)).isFalse();
        assertThat(turn(null)).containsExactly("skip 1", "2", "3");
        assertThat(log()).hasSize(3);
    }

    @Test
    void aCorrectionIsSentInTheOriginalsPlaceAndTheCursorSkipsIt() {
        UUID id = parkFirstOfThree();
        store.actions().replace(id, null, (event, lane) -> event.with(Payload.of("one", Payload.JSON), null), ANN);
        assertThat(turn(null)).containsExactly("one", "2", "3");
        assertThat(turn(null)).containsExactly("skip one");
        assertThat(tables.rows("SELECT log_position, event_id, replaces FROM outbox_log WHERE payload = 'one'"))
                .containsExactly("4 " + id + " 1");
    }

    @Test
    void aTopicCanBePausedBeforeItsFirstEvent() {
        store.lanes().setPaused("t", null, true, ANN);
        tables.publish("t", "k", 1);
        move();
        assertThat(store.due().all()).isEmpty();
        store.lanes().setPaused("t", null, false, ANN);
        assertThat(turn(null)).containsExactly("1");
        assertThat(tables.rows("SELECT action FROM outbox_audit ORDER BY id")).containsExactly("pause", "resume");
    }

    private void publish(String tenant, String key, Object payload) {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, tenant, event_key, payload) VALUES ('t', 'T', ?, ?, ?)",
                tenant,
                key,
                payload.toString());
    }

    private List<State> timeline(String key) {
        return store.search().search(key, null, ALL, Tenants.ALL).items().stream()
                .map(EventSummary::state)
                .toList();
    }

    @Test
    void neverLostAnEventIsFoundInEveryState() {
        tables.publish("t", "k", 0);
        move();
        turn(null);
        UUID parked = parkFirstOfThree();
        tables.publish("t", "k", 4);
        move();
        tables.publish("t", "k", 5);
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload, due_at) VALUES ('t', 'T', 'k', '6', CURRENT_TIMESTAMP + INTERVAL '1' DAY)");
        assertThat(timeline("k"))
                .containsExactly(
                        State.SCHEDULED,
                        State.WAITING,
                        State.WAITING,
                        State.HELD,
                        State.HELD,
                        State.PARKED,
                        State.SENT);
        assertThat(store.details().detail(tables.idOf("2"), null, Tenants.ALL).orElseThrow())
                .extracting(EventDetail::behind, EventDetail::held)
                .containsExactly(parked, 1L);

        store.actions().discard(parked, null, ANN);
        turn(null);
        assertThat(timeline("k"))
                .containsExactly(
                        State.SCHEDULED,
                        State.WAITING,
                        State.WAITING,
                        State.SENT,
                        State.SENT,
                        State.DISCARDED,
                        State.SENT);
        assertThat(sentAt("0")).isBefore(sentAt("2"));
        assertThat(store.statistics().totals().sent()).isEqualTo(Map.of("t", 3L));
    }

    private Instant sentAt(String payload) {
        return store.details()
                .detail(tables.idOf(payload), null, Tenants.ALL)
                .orElseThrow()
                .event()
                .resolvedAt();
    }

    @Test
    void aTimelinePagesThroughPendingAndLoggedEvents() {
        tables.publish("t", "k", 1, 2, 3);
        move();
        tables.publish("t", "k", 4, 5, 6);
        var payloads = new ArrayList<String>();
        String next = null;
        do {
            Page<EventSummary> page = store.search().search("k", "t", new Paging(next, 2), Tenants.ALL);
            page.items()
                    .forEach(event -> payloads.add(store.details()
                            .content(event.id(), null, Tenants.ALL)
                            .orElseThrow()
                            .payload()
                            .text()));
            next = page.next();
        } while (next != null);
        assertThat(payloads).containsExactly("6", "5", "4", "3", "2", "1");
    }

    @Test
    void aTopicWithoutADestinationIsLoggedAndNotSent() {
        store.declare("route.t.destination=none");
        tables.publish("t", "k", 1);
        move();
        turn(null);
        assertThat(timeline("k")).containsExactly(State.LOGGED);
        assertThat(store.statistics().totals().sent()).isEqualTo(Map.of("t", 0L));
    }

    @Test
    void aTenantBoundsEveryListCountAndAction() {
        publish("acme", "a", "bad");
        publish("other", "o", "bad");
        publish(null, null, "bad");
        move();
        turn("bad");
        publish("acme", "a", 1);
        publish("other", "a", 2);
        move();
        turn(null);
        publish("other", "a", 3);
        move();
        publish("other", "a", 4);
        tables.publish("secret", "a", 5);
        List<UUID> ids = store.parked().list(ParkedFilter.ALL, ALL, Tenants.ALL).items().stream()
                .map(ParkedEvent::id)
                .toList();

        assertThat(store.backlog().status(ACME).topics())
                .singleElement()
                .extracting(TopicStatus::counts)
                .extracting(Counts::waiting, Counts::held, Counts::parked)
                .containsExactly(0L, 1L, 1L);
        assertThat(store.parked().list(ParkedFilter.ALL, ALL, ACME).items())
                .extracting(ParkedEvent::id, ParkedEvent::held)
                .containsExactly(tuple(ids.get(0), 1L));
        assertThat(store.parked().causes(ParkedFilter.ALL, ACME).causes())
                .extracting(Causes.Cause::parked, Causes.Cause::held, Causes.Cause::tenants)
                .containsExactly(tuple(1L, 1L, List.of("acme")));
        assertThat(store.search().search("a", null, ALL, ACME).items())
                .extracting(EventSummary::tenant)
                .containsExactly("acme", "acme");
        assertThat(store.search().search(ids.get(1).toString(), null, ALL, ACME).items())
                .isEmpty();
        assertThat(store.details().detail(ids.get(1), null, ACME)).isEmpty();
        assertThat(store.details().content(ids.get(2), null, ACME)).isEmpty();

        var limited = new Actor("bo", ACME, null);
        assertThat(store.actions().replay(ids.get(1), null, limited)).isFalse();
        assertThat(store.actions().discard(ParkedFilter.ALL, 0, limited)).isEqualTo(new Step(1, null));
        assertThat(store.actions().replay(ParkedFilter.ALL, 0, ANN)).isEqualTo(new Step(2, null));
        assertThat(store.audit()
                        .list(new AuditEntry.Filter(null, null, null), List.of(), ALL, ACME)
                        .items())
                .extracting(AuditEntry::operator)
                .containsExactly("bo");
    }

    @Test
    void aBulkActionLeavesAloneWhatWasParkedAfterItsCount() {
        UUID id = parkFirstOfThree();
        ParkedFilter counted = ParkedFilter.ALL.until(
                store.parked().causes(ParkedFilter.ALL, Tenants.ALL).asOf());
        assertThat(store.actions().replay(counted, 0, ANN).events()).isOne();
        Claim lease = claim(LONG);
        Entry again = store.batches().fromHeld(lease.lane(), 1, 1000).entries().get(0);
        store.settle(
                lease, true, new Settlement(List.of(new Outcome.Failed(again, Failure.of("still"), null)), 1, null));
        assertThat(store.actions().discard(counted, 0, ANN).events()).isZero();
        assertThat(store.details().detail(id, null, Tenants.ALL).orElseThrow().attempts())
                .extracting(EventDetail.Attempt::error)
                .containsExactly("still", "no good");
    }

    @Test
    void aTopicsDiscardTakesOnlyWhatWasCountedAndNeverALaneThatIsInUse() {
        tables.publish("t", "k", 1, 2);
        move();
        var counted = store.lanes().waiting("t", null);
        assertThat(store.lanes().discard("t", null, counted.through(), ANN)).isEqualTo(new Change.Flowing());
        Claim inFlight = claim(LONG);
        store.lanes().setPaused("t", null, true, ANN);
        tables.publish("t", "k", 3);
        move();

        assertThat(store.lanes().discard("t", null, counted.through(), ANN)).isEqualTo(new Change.Busy());
        store.leases("node", LONG).release(inFlight);
        assertThat(store.lanes().discard("t", null, counted.through(), ANN)).isEqualTo(new Change.Done(2));
        assertThat(timeline("k")).containsExactly(State.WAITING, State.DISCARDED, State.DISCARDED);
        assertThat(store.details()
                        .detail(tables.idOf("1"), null, Tenants.ALL)
                        .orElseThrow()
                        .audit())
                .extracting(AuditEntry::operator, AuditEntry::action)
                .containsExactly(tuple("ann", "discard"));
    }

    @Test
    void theChartsCarryTheLastSampleThroughQuietTimes() {
        tables.publish("t", "k", 1, 2, 3, 4, 5);
        move();
        turn(null);
        for (List<Integer> sample : List.of(List.of(3000, 0, 0), List.of(2000, 1, 7), List.of(30, 3, 2))) {
            tables.update(
                    "INSERT INTO outbox_sample (taken_at, sent, waiting, stuck) VALUES (?, ?, ?, 0)",
                    OffsetDateTime.now().minusMinutes(sample.get(0)),
                    sample.get(1),
                    sample.get(2));
        }
        store.statistics().sample();
        List<Traffic.Point> points = store.statistics()
                .traffic(Traffic.Range.HOUR, store.backlog().status(Tenants.ALL))
                .points();
        assertThat(points).hasSize(60);
        assertThat(points.stream().map(Traffic.Point::sent).filter(sent -> sent != 0))
                .containsExactly(2L, 2L);
        assertThat(Stream.of(0, 20, 40, 59).map(index -> points.get(index).waiting()))
                .containsExactly(7L, 7L, 2L, 0L);
        assertThat(tables.rows("SELECT sent FROM outbox_sample ORDER BY taken_at"))
                .containsExactly("1", "3", "5");
    }
}
