package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.log.LogPage;
import org.eeoutbox.internal.log.Logged;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Erasable;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.FeedConsumer;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.junit.jupiter.api.Test;

/** Reading the log, and erasing from it. */
abstract class LogContract extends StoreRig {
    private static Set<String> some(Random random, String... names) {
        Set<String> picked =
                Stream.of(names).filter(name -> random.nextBoolean()).collect(Collectors.toSet());
        return picked.isEmpty() ? null : picked;
    }

    @Test
    void gaplessPagesOfAnyScopeAddUpToTheLog() {
        var random = new Random(6);
        for (int i = 0; i < 300; i++) {
            tables.update(
                    "INSERT INTO outbox_pending (topic, event_type, tenant, payload) VALUES (?, ?, ?, ?)",
                    random.nextInt(20) == 0 ? "rare" : "t" + random.nextInt(2),
                    random.nextInt(10) == 0 ? "B" : "A",
                    random.nextBoolean() ? null : "n" + random.nextInt(2),
                    "1".repeat(1 + random.nextInt(50)));
        }
        move();
        List<Logged> all = store.log().read(Scope.ALL, 0, 1000, 1 << 20).events();
        assertThat(all).hasSize(300);
        for (int round = 0; round < 40; round++) {
            var scope = new Scope(
                    some(random, "rare", "t0", "t1", "none"), some(random, "A", "B"), some(random, "n0", "n1"));
            int limit = 1 + random.nextInt(60);
            var read = new ArrayList<Logged>();
            for (long after = 0; after < 300; ) {
                LogPage page = store.log().read(scope, after, limit, 600);
                assertThat(page.events().size()).isLessThanOrEqualTo(limit);
                assertThat(page.events().stream().mapToInt(Logged::size).sum()).isLessThan(650);
                assertThat(page.through()).isGreaterThan(after);
                read.addAll(page.events());
                after = page.through();
            }
            assertThat(read)
                    .as("%s", scope)
                    .isEqualTo(all.stream()
                            .filter(row -> scope.has(
                                    row.event().topic(),
                                    row.event().type(),
                                    row.event().tenant()))
                            .toList());
        }
        assertThatThrownBy(() -> store.log().read(Scope.ALL, 301, 1, 1))
                .hasMessageContaining("past the log's last, 300");
    }

    @Test
    void aStartFromAnEventsOwnTimeIncludesIt() {
        for (int i = 1; i <= 9; i++) {
            tables.publish("t", "k", i);
            move();
            Clock.SYSTEM.sleep(Duration.ofMillis(3));
        }
        for (Logged row : store.log().read(Scope.ALL, 0, 100, 1000).events()) {
            assertThat(store.log().before(Scope.ALL, row.time())).isEqualTo(row.position() - 1);
        }
    }

    private long erase(ErasureTarget target) {
        return Step.all(after -> store.erasures().step(target, after, ANN));
    }

    private String everything() {
        return Stream.of("pending", "log", "held", "attempt", "audit", "lane")
                .map(table -> tables.rows("SELECT * FROM outbox_" + table).toString())
                .collect(Collectors.joining());
    }

    @Test
    void anErasureLeavesOnlyTombstonesWhateverTheEventsState() {
        String insert =
                "INSERT INTO outbox_pending (topic, event_type, event_key, tenant, headers, payload, due_at) VALUES ('t', 'T', 'secret', 'acme', '{\"a\": \"secret\"}', '\"secret\"', ?)";
        tables.update(insert, (Object) null);
        tables.publish("t", "other", 1);
        move();
        turn(null);
        tables.update(insert, (Object) null);
        move();
        turn("\"secret\"");
        UUID parked =
                UUID.fromString(tables.rows("SELECT event_id FROM outbox_held").get(0));
        store.actions().replace(parked, null, (event, lane) -> event, ANN);
        turn("\"secret\"");
        tables.update(insert, (Object) null);
        move();
        turn(null);
        tables.update(insert, (Object) null);
        move();
        tables.update(insert, OffsetDateTime.parse("2037-01-01T00:00:00Z"));
        assertThat(everything()).contains("no good");

        assertThat(store.erasures().count(ErasureTarget.ofKeys("secret"), Tenants.ALL))
                .isEqualTo(new Erasable(5, 4, List.of("t")));
        assertThat(erase(ErasureTarget.ofKeys("secret").inTopic("u"))).isZero();
        assertThat(store.erasures()
                        .step(ErasureTarget.ofKeys("secret"), 0, new Actor("bo", new Tenants(Set.of("b")), "r"))
                        .events())
                .isZero();
        assertThat(erase(ErasureTarget.ofKeys("secret"))).isEqualTo(5);

        assertThat(everything()).doesNotContain("secret", "no good");
        move();
        while (store.due("t", "node").isPresent()) {
            assertThat(turn(null)).allMatch(sent -> sent.startsWith("skip"));
        }
        assertThat(store.backlog().status(Tenants.ALL).total()).isEqualTo(Counts.NONE);
        assertThat(store.log().read(Scope.ALL, 0, 100, 1000).events())
                .extracting(Logged::erased)
                .containsExactly(true, false, true, true, true, true, true);
        assertThat(store.details()
                        .detail(parked, null, Tenants.ALL)
                        .orElseThrow()
                        .event()
                        .state())
                .isEqualTo(State.ERASED);
        assertThat(
                        tables.rows(
                                "SELECT operator, tenant, SUM(events) FROM outbox_audit WHERE action = 'erase' GROUP BY operator, tenant"))
                .containsExactly("ann acme 5");
    }

    @Test
    void aTenantIsErasedInSteps() {
        for (int i = 0; i < 12; i++) {
            tables.update(
                    i == 0
                            ? "INSERT INTO outbox_pending (topic, event_type, tenant, payload) VALUES ('t', 'T', 'a', '1'), ('t', 'T', 'b', '1')"
                            : "INSERT INTO outbox_pending (topic, event_type, tenant, payload) SELECT topic, event_type, tenant, payload FROM outbox_pending WHERE tenant = 'a'");
        }
        store.move(1030, 1 << 20);
        assertThat(erase(ErasureTarget.ofTenant("a"))).isEqualTo(2048);
        assertThat(
                        tables.rows(
                                "SELECT tenant FROM outbox_log WHERE payload IS NOT NULL UNION ALL SELECT tenant FROM outbox_pending WHERE payload IS NOT NULL"))
                .containsExactly("b");
    }

    /** Erasures land between the read and the settling of a turn, where they can strand a key or be written over. */
    @Test
    void orderedByKeyWhereverAnErasureFalls() {
        var random = new Random(7);
        var sent = new ArrayList<Integer>();
        var erased = new HashSet<Integer>();
        int published = 0;
        for (int round = 0; round < 150 || store.due("t", "node").isPresent(); round++) {
            boolean calm = round >= 149;
            for (int i = calm ? 0 : random.nextInt(3); i > 0; i--) {
                tables.publish("t", "k" + ++published % 2, published);
            }
            move();
            if (calm || random.nextInt(4) == 0) {
                store.actions().replay(ParkedFilter.ALL, 0, ANN);
            }
            if (store.due("t", "node").isEmpty()) {
                continue;
            }
            Claim lease = claim(LONG);
            Batch batch = batchOf(lease);
            int victim = published - random.nextInt(5);
            if (!calm && victim > 0 && random.nextBoolean() && erased.add(victim)) {
                erase(ErasureTarget.ofIds(tables.idOf("" + victim)));
            }
            var blocked = new HashSet<String>();
            var outcomes = new ArrayList<Outcome>();
            for (Entry entry : batch.entries()) {
                if (entry.kind() == Entry.Kind.SKIP) {
                    outcomes.add(new Outcome.Done(entry));
                } else if (entry.kind() == Entry.Kind.BEHIND
                        || blocked.contains(entry.event().key())) {
                    outcomes.add(new Outcome.Held(entry));
                } else if (!calm && random.nextInt(3) == 0) {
                    blocked.add(entry.event().key());
                    outcomes.add(new Outcome.Failed(entry, Failure.of("no good"), null));
                } else {
                    sent.add(Integer.valueOf(entry.event().payload().text()));
                    outcomes.add(new Outcome.Done(entry));
                }
            }
            store.settle(lease, lease.due().heldDue(), new Settlement(outcomes, 100, null));
            assertThat(tables.rows("""
                    SELECT g.log_position FROM outbox_log g
                      LEFT JOIN outbox_held h ON h.log_position = g.log_position
                      LEFT JOIN outbox_attempt a ON a.log_position = g.log_position
                     WHERE erased_at IS NOT NULL AND COALESCE(h.event_key, h.error, a.error) IS NOT NULL""")).isEmpty();
        }
        assertThat(tables.rows("SELECT * FROM outbox_held")).isEmpty();
        assertThat(erased).hasSizeGreaterThan(20);
        assertThat(sent)
                .doesNotHaveDuplicates()
                .containsAll(IntStream.rangeClosed(1, published)
                        .boxed()
                        .filter(n -> !erased.contains(n))
                        .toList());
        assertThat(sent.stream().filter(n -> n % 2 == 0)).isSorted();
        assertThat(sent.stream().filter(n -> n % 2 == 1)).isSorted();
    }

    @Test
    void aTokenIsStoredAsAHashAndShowsHowFarBehindItsConsumerIs() {
        String token = store.tokens().create("stock", new Scope(Set.of("t"), null, null), ANN);
        tables.publish("t", "k", 1, 2, 3);
        tables.publish("u", "k", 4);
        move();
        assertThat(tables.rows("SELECT * FROM outbox_token").toString() + everything())
                .doesNotContain(token.substring(4, 20));
        store.tokens().hasRead(store.tokens().holder(token).orElseThrow(), 1, 1, false);
        assertThat(store.tokens().list()).extracting(FeedConsumer::behind).containsExactly(2L);
        assertThatThrownBy(() -> store.tokens().create("stock", Scope.ALL, ANN)).hasMessageContaining("has a token");
        assertThat(store.tokens().revoke("stock", ANN)).isTrue();
        assertThat(store.tokens().holder(token)).isEmpty();
    }
}
