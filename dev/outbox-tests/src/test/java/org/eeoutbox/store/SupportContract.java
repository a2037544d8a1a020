package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.erasure.Erasures;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Delivery;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Resendable;
import org.eeoutbox.status.ScheduledFilter;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.junit.jupiter.api.Test;

/** What the store does for someone who comes with a ticket, on every database. */
abstract class SupportContract extends OperatorContract {
    private static final Paging PAGE = new Paging(null, 100);
    private static final String ID = "0a1b2c3d-0000-7000-8000-00000000000e";
    private static final String PAYMENT = "f9e8d7c6-b5a4-4321-9876-0123456789ab";

    private void publish(String id, String tenant, String key) {
        tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, tenant, event_key, payload) VALUES ('" + id
                        + "', 't', 'T', ?, ?, '1')",
                tenant,
                key);
    }

    private List<String> keysFound(String text) {
        var keys = new ArrayList<String>();
        String next = null;
        do {
            Page<EventSummary> page = store.search().search(text, null, new Paging(next, 1), Tenants.ALL);
            page.items().forEach(event -> keys.add(event.key()));
            next = page.next();
        } while (next != null);
        return keys;
    }

    @Test
    void whatATicketHoldsIsFoundWhilePendingAndInTheLog() {
        publish(ID, null, PAYMENT);
        publish(UUID.randomUUID().toString(), null, "ann lee");
        for (int round = 0; round < 2; round++, move()) {
            for (String pasted : List.of(
                    "f9e8d7c6",
                    "F9E8D7C6",
                    "\"f9e8d7c6\",",
                    "\u00A0f9e8d7c6\u200B",
                    "f9e8d7c6: 1 × tea",
                    "f9e8d7c6-b5…",
                    "0A1B2C3D",
                    "“" + PAYMENT.toUpperCase(Locale.ROOT) + "”.",
                    "Event " + ID + " failed",
                    "<https://ops.example/outbox/event?id=" + ID + "&consumer=stock>",
                    "https://shop.example/payments/" + PAYMENT + "/")) {
                assertThat(keysFound(pasted)).as(pasted).containsExactly(PAYMENT);
            }
            for (String pasted :
                    List.of("'ANN LEE';", "ann\u00A0lee", "https://ops.example/outbox/search?q=ann+lee&topic=t")) {
                assertThat(keysFound(pasted)).as(pasted).containsExactly("ann lee");
            }
            for (String other : List.of("f9e8d7c", "f9e8d7c7", "ann", "%", "________")) {
                assertThat(keysFound(other)).as(other).isEmpty();
            }
        }
    }

    @Test
    void aKeyThatMatchesExactlyComesFirstAndIsNotMixedWithNearOnes() {
        tables.publish("t", ID, 1, 2);
        publish(ID, null, "its own");
        tables.publish("t", "Ab", 3);
        tables.publish("t", "ab", 4, 5);
        tables.publish("t", "123456789", 6);
        move();
        assertThat(keysFound(ID)).containsExactly(ID, ID, "its own");
        assertThat(keysFound("Ab")).containsExactly("Ab");
        assertThat(keysFound(" Ab")).containsExactly("Ab");
        assertThat(keysFound("AB")).containsExactly("ab", "ab");
        assertThat(keysFound("12345678")).isEmpty();
    }

    private List<EventSummary> scheduled(Tenants tenants) {
        var events = new ArrayList<EventSummary>();
        String next = null;
        do {
            Page<EventSummary> page = store.scheduled()
                    .list(new ScheduledFilter(null, null, null, null, null), new Paging(next, 1), tenants);
            events.addAll(page.items());
            next = page.next();
        } while (next != null);
        return events;
    }

    @Test
    void scheduledEventsAreListedSoonestFirstAndCancelledOrSentNow() {
        long now = System.currentTimeMillis();
        for (String key : List.of("3", "1", "2a", "2b")) {
            tables.update(
                    "INSERT INTO outbox_pending (topic, event_type, tenant, event_key, payload, due_epoch_ms) VALUES ('t', 'T', ?, ?, ?, ?)",
                    key,
                    key,
                    key,
                    now + 3_600_000L * (key.charAt(0) - '0'));
        }
        tables.publish("t", "k", "due");
        List<EventSummary> events = scheduled(Tenants.ALL);
        assertThat(events).extracting(EventSummary::key).containsExactly("1", "2a", "2b", "3");
        var limited = new Tenants(Set.of("3"));
        assertThat(scheduled(limited)).extracting(EventSummary::key).containsExactly("3");

        List<UUID> first = List.of(events.get(0).id());
        List<UUID> second = List.of(events.get(1).id());
        assertThat(store.scheduled().cancel(first, new Actor("bo", limited, "r")))
                .isZero();
        assertThat(store.scheduled().cancel(first, ANN)).isOne();
        assertThat(store.scheduled().sendNow(second, ANN)).isOne();
        assertThat(store.scheduled().cancel(second, ANN)).isZero();
        assertThat(store.scheduled().sendNow(first, ANN)).isZero();
        move();
        assertThat(log()).containsExactlyInAnyOrder("1 due", "2 2a");
        assertThat(scheduled(Tenants.ALL)).extracting(EventSummary::key).containsExactly("2b", "3");
        assertThat(store.details()
                        .detail(second.get(0), null, Tenants.ALL)
                        .orElseThrow()
                        .audit())
                .extracting(AuditEntry::action)
                .containsExactly("send");
    }

    @Test
    void anErasedEventSaysWhenItWasSentAndWhoErasedItAndNoReasonKeepsItsKey() {
        publish(ID, "acme", "ann@example.com");
        publish(PAYMENT, "acme", "bo@example.com");
        move();
        turn(null);
        UUID id = UUID.fromString(ID);
        Instant sentAt = store.details()
                .detail(id, null, Tenants.ALL)
                .orElseThrow()
                .event()
                .resolvedAt();
        var erasures = new Erasures(store.database());
        assertThatThrownBy(() -> erasures.step(
                        ErasureTarget.ofKeys("bo@example.com"), 0, new Actor("x", Tenants.ALL, "re-BO@example.com_1")))
                .hasMessageContaining("quotes a key");
        Step.all(after -> erasures.step(
                ErasureTarget.ofIds(id), after, new Actor("first", Tenants.ALL, "for Ann@example.com, request 7")));
        Step.all(after -> erasures.step(
                ErasureTarget.ofTenant("acme"), after, new Actor("second", Tenants.ALL, "bo@example.com left")));

        EventDetail erased = store.details().detail(id, null, Tenants.ALL).orElseThrow();
        assertThat(erased.deliveries())
                .extracting(Delivery::state, Delivery::resolvedAt)
                .containsExactly(tuple(State.SENT, sentAt));
        assertThat(erased.audit())
                .extracting(AuditEntry::operator, AuditEntry::reason)
                .containsExactly(tuple("first", "for …, request 7"));
        assertThat(store.details()
                        .detail(UUID.fromString(PAYMENT), null, Tenants.ALL)
                        .orElseThrow()
                        .audit())
                .extracting(AuditEntry::operator, AuditEntry::reason)
                .containsExactly(tuple("second", "… left"));
    }

    @Test
    void aResendIsCountedAndOneWithNothingToSendIsRefused() {
        tables.publish("t", "a", 1);
        tables.publish("u", "a", 2);
        tables.publish("t", "b", 3);
        tables.publish("t", "c", 4);
        move();
        turn("3");
        assertThat(store.resends().count("t", new LogRange(null, null))).isEqualTo(new Resendable(1, 4, 2, false));
        assertThatThrownBy(() ->
                        store.resends().count("t", new LogRange(new LogRange.Position(2), new LogRange.Position(3))))
                .hasMessageContaining("Nothing of t can be resent from position 2 to 3");
    }

    @Test
    void theAuditTrailIsFilteredByEventTenantAndTime() {
        publish(ID, "acme", "a");
        publish(PAYMENT, "other", "b");
        move();
        turn("1");
        store.actions().replay(ParkedFilter.ALL, 0, ANN);
        Instant at = store.audit()
                .list(new AuditEntry.Filter(null, null, null), List.of(), PAGE, Tenants.ALL)
                .items()
                .get(1)
                .at();
        Function<AuditEntry.Filter, List<String>> tenantsOf =
                filter -> store.audit().list(filter, List.of(), PAGE, Tenants.ALL).items().stream()
                        .map(AuditEntry::tenant)
                        .toList();
        assertThat(tenantsOf.apply(new AuditEntry.Filter(null, null, null, "other", null, null, null)))
                .containsExactly("other");
        assertThat(tenantsOf.apply(new AuditEntry.Filter(null, null, null, null, UUID.fromString(ID), at, at)))
                .containsExactly("acme");
        assertThat(tenantsOf.apply(new AuditEntry.Filter(null, null, null, null, null, at.plusSeconds(60), null)))
                .isEmpty();
        assertThat(tenantsOf.apply(new AuditEntry.Filter(null, null, null, null, null, null, at.minusSeconds(60))))
                .isEmpty();
    }
}
