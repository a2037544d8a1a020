package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.DueLane;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.lane.Stall;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Moved;
import org.eeoutbox.internal.node.TooLarge;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store does for the relay and the inbox, on every database. */
abstract class StoreContract extends StoreRig {
    private static final String INSERT = "INSERT INTO outbox_pending (topic, event_type, event_key, payload) VALUES ";

    @Test
    void theMoveGivesConsecutivePositionsInPublishingOrder() {
        tables.publish("t", "k", 1, 2);
        tables.publish("u", null, 3);
        assertThat(store.move(2, 1000)).isEqualTo(new Moved(2, true, Set.of("t")));
        assertThat(store.move(2, 1000)).isEqualTo(new Moved(1, false, Set.of("u")));
        assertThat(move()).isEqualTo(new Moved(0, false, Set.of()));
        assertThat(log()).containsExactly("1 1", "2 2", "3 3");
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_pending")).isZero();
    }

    @Test
    void gaplessFeedALateCommitGetsALaterPositionAndDelaysNobody() throws Exception {
        try (Connection slow = tables.begin(INSERT + "('t', 'T', 'a', 'late')");
                Connection undone = tables.begin(INSERT + "('t', 'T', 'a', 'never')")) {
            tables.publish("t", "b", "prompt");
            assertThat(move().events()).isOne();
            undone.rollback();
            slow.commit();
        }
        move();
        assertThat(log()).containsExactly("1 prompt", "2 late");
    }

    @Test
    void aMoveDoesNotWaitForAnother() throws Exception {
        tables.publish("t", "k", 1);
        try (Connection other = tables.begin(Head.LOCK)) {
            assertThat(move()).isEqualTo(new Moved(0, true, Set.of()));
            other.rollback();
        }
        assertThat(move().events()).isOne();
    }

    @Test
    void containedAMoveDoesNotWaitForALaneThatIsBeingUpdated() throws Exception {
        tables.publish("t", "k", 1);
        move();
        tables.publish("t", "k", 2);
        try (Connection other = tables.begin("UPDATE outbox_lane SET node = 'frozen'")) {
            assertThat(move().events()).isOne();
            other.rollback();
        }
    }

    @Test
    void orderedByKeyRacingMovesKeepEachWritersOrderAndLeaveNoGaps() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        var tasks = new ArrayList<Callable<Object>>();
        for (int i = 0; i < 4; i++) {
            String key = "k" + i;
            tasks.add(Executors.callable(() ->
                    tables.publish("t", key, IntStream.range(0, 250).boxed().toArray())));
            tasks.add(Executors.callable(() -> eventually(() -> {
                store.move(70, 1000);
                assertThat(tables.number("SELECT COUNT(*) FROM outbox_log")).isEqualTo(1000);
            })));
        }
        for (Future<Object> task : threads.invokeAll(tasks)) {
            task.get();
        }
        threads.shutdown();
        assertThat(tables.number("SELECT MAX(log_position) FROM outbox_log")).isEqualTo(1000);
        for (int i = 0; i < 4; i++) {
            assertThat(tables.rows("SELECT payload FROM outbox_log WHERE event_key = ? ORDER BY log_position", "k" + i))
                    .isEqualTo(IntStream.range(0, 250).mapToObj(String::valueOf).toList());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void aDelayedEventTakesItsPlaceWhenItIsDue(int moveSize) {
        var now = OffsetDateTime.now();
        String insert =
                "INSERT INTO outbox_pending (topic, event_type, payload, created_at, due_at) VALUES ('t', 'T', ?, ?, ?)";
        tables.update(insert, "future", now.minusMinutes(9), now.plusHours(1));
        tables.update(insert, "e", now.minusMinutes(9), now.minusMinutes(2));
        tables.update(insert, "c", now.minusMinutes(9), now.minusMinutes(5));
        tables.update(insert, "a", now.minusMinutes(8), null);
        tables.update(insert, "b", now.minusMinutes(7), now.minusDays(1));
        tables.update(insert, "d", now.minusMinutes(4), null);
        while (store.move(moveSize, 1000).more()) {
            assertThat(log()).hasSizeLessThan(6);
        }
        assertThat(log()).containsExactly("1 a", "2 b", "3 c", "4 d", "5 e");
        assertThat(store.backlog().status(Tenants.ALL).total())
                .extracting(Counts::scheduled, Counts::waiting)
                .containsExactly(1L, 5L);
    }

    @Test
    void aMoveTakesAtLeastOneEventAndABatchSaysHowMuchMemoryItsFirstNeeds() {
        tables.publish("t", "k", "x".repeat(5000), "y".repeat(600), "z".repeat(600), "w");
        assertThat(store.move(100, 1000)).isEqualTo(new Moved(1, true, Set.of("t")));
        assertThat(store.move(100, 1000)).isEqualTo(new Moved(2, true, Set.of("t")));
        DueLane lane = store.due("t", "node").orElseThrow();
        assertThatThrownBy(() -> store.batches().fromLog(lane, 0, 100, 1000))
                .isInstanceOfSatisfying(
                        TooLarge.class, large -> assertThat(large.size()).isEqualTo(5000));
        assertThat(store.batches().fromLog(lane, 0, 100, 5599).entries()).hasSize(1);
        assertThat(store.batches().fromLog(lane, 0, 2, 100_000).entries()).hasSize(2);
    }

    @Test
    void noRowCanMakeTheMoveFail() {
        String insert =
                "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, headers, payload) VALUES (?, ?, '', ?, '[', ?)";
        String id = "0190ABCD-0000-7000-8000-00000000000A";
        tables.update(insert, id, "支".repeat(200), "払".repeat(255), null);
        tables.update(insert, id, "", "", "{");
        assertThatThrownBy(() -> tables.update(insert, "not an id", "t", "k", "{}"))
                .hasCauseInstanceOf(SQLException.class);
        assertThatThrownBy(() -> tables.update(insert, id, "t", "k".repeat(255) + " ", "{}"))
                .hasCauseInstanceOf(SQLException.class);
        assertThatThrownBy(() -> tables.update(insert, id, "t", "k", "x".repeat(16 << 20)))
                .hasCauseInstanceOf(SQLException.class);
        assertThat(move().events()).isEqualTo(2);
        assertThat(tables.rows("SELECT DISTINCT event_id FROM outbox_log"))
                .containsExactly(id.toLowerCase(Locale.ROOT));
    }

    @Test
    void keysAreComparedExactlyAndTextRoundTrips() {
        parkFirstOfThree();
        tables.publish("t", "K", "😀");
        tables.publish("t", "k ", "支払い\r\n");
        tables.publish("t", null, " ");
        tables.publish("T", "k", "other topic");
        move();
        assertThat(turn(null)).containsExactly("😀", "支払い\r\n", " ");
        assertThat(store.erasures()
                        .count(ErasureTarget.ofKeys("k").inTopic("t"), Tenants.ALL)
                        .events())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2020-03-08T10:00:00Z",
                "2020-11-01T08:30:00Z",
                "2020-11-01T09:30:00.000001Z",
                "2020-10-25T00:30:00Z",
                "2020-10-25T01:30:00Z"
            })
    void aCreationTimeSurvivesClockChangesAndParking(Instant time) {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, payload, created_at) VALUES ('t', 'T', '1', ?)",
                time.atOffset(ZoneOffset.ofHours(9)));
        move();
        turn("1");
        store.actions().replay(tables.idOf("1"), null, ANN);
        assertThat(store.batches()
                        .fromHeld(claim(LONG).lane(), 1, 1)
                        .entries()
                        .get(0)
                        .time())
                .isEqualTo(time);
    }

    @Test
    void oneOfManyClaimsWins() {
        tables.publish("t", "k", 1);
        move();
        DueLane lane = store.due().all().get(0);
        assertThat(IntStream.range(0, 16)
                        .parallel()
                        .filter(i -> store.leases("n" + i, LONG).claim(lane).isPresent()))
                .hasSize(1);
        assertThat(store.due().all()).isEmpty();
    }

    @Test
    void aClaimOnAnOutdatedCursorFails() {
        tables.publish("t", "k", 1);
        move();
        DueLane outdated = store.due("t", "node").orElseThrow();
        turn(null);
        assertThat(store.leases("late", LONG).claim(outdated)).isEmpty();
    }

    @Test
    void aNodeWhoseLeaseWasTakenOverChangesNothing() {
        tables.publish("t", "k", 1);
        move();
        Claim stale = claim(Duration.ofMillis(1));
        Entry entry = store.batches()
                .fromLog(stale.due(), stale.lane().cursor(), 1, 1)
                .entries()
                .get(0);
        eventually(() -> assertThat(store.due().all()).hasSize(1));
        claim(LONG);
        List<String> before = tables.rows("SELECT * FROM outbox_lane");
        for (Outcome outcome : List.of(new Outcome.Done(entry), new Outcome.Failed(entry, Failure.of("x"), null))) {
            assertThat(store.settle(stale, false, new Settlement(List.of(outcome), 1, null)))
                    .isFalse();
        }
        store.leases("node", LONG).release(stale);
        assertThat(tables.rows("SELECT * FROM outbox_lane")).isEqualTo(before);
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_held")).isZero();
    }

    @Test
    void aStalledLaneWaitsAndShowsWhy() {
        tables.publish("t", "k", 1);
        move();
        store.settle(claim(LONG), false, new Settlement(List.of(), 7, new Stall("down", LONG)));
        assertThat(store.due().all()).isEmpty();
        assertThat(store.backlog().status(Tenants.ALL).topics().get(0).stall().reason())
                .isEqualTo("down");
        store.lanes().setPaused("t", null, false, ANN);
        assertThat(store.due().all().get(0))
                .extracting(
                        due -> due.lane().cursor(),
                        due -> due.lane().stalls(),
                        due -> due.lane().batchLimit())
                .containsExactly(0L, 1, 7);
        turn(null);
        assertThat(store.backlog().status(Tenants.ALL).topics().get(0).stall()).isNull();
    }

    @Test
    void patientALaneThatOneNodeLeftStalledIsDueForTheOthersFirst() {
        tables.publish("t", "k", 1);
        move();
        store.settle(claim(LONG), false, new Settlement(List.of(), 7, new Stall("down", Duration.ZERO)));
        assertThat(store.due("t", "other")).isPresent();
        eventually(() -> assertThat(store.due("t", "node")).isPresent());
        assertThat(store.database().time())
                .isAfter(store.backlog()
                        .status(Tenants.ALL)
                        .topics()
                        .get(0)
                        .stall()
                        .since()
                        .plusSeconds(1));
    }

    @Test
    void appliedOnceNoMarkIsWrittenOnAConnectionThatCommitsByItself() {
        assertThatThrownBy(() -> new InboxMarks(store.database(), consumer -> {}).mark("stock", "1"))
                .hasMessageContaining("has not enlisted");
        assertThat(tables.rows("SELECT * FROM outbox_inbox")).isEmpty();
    }

    @Test
    void aStoredRouteComesWithItsLane() {
        var route = new Route(Route.Kind.TOPIC, "all", "far", "legacy", List.of("key", "type"), true);
        store.declare(
                "transport.far.url=tcp://127.0.0.1:2",
                "route.t.destination=topic:all",
                "route.t.transport=far",
                "route.t.converter=legacy",
                "route.t.group-by=key,type",
                "route.t.may-drop=true");
        tables.publish("t", "k", 1);
        tables.publish("u", "k", 1);
        move();
        assertThat(store.due().all())
                .extracting(due -> due.lane().route())
                .containsExactly(route, Route.defaultFor("u"));
    }

    @Test
    void aNamedSchemaHoldsAnOutboxOfItsOwnAndIsNeverGuessed() {
        String name = Scratch.name("events");
        assertThatThrownBy(() -> Store.open(tables.pool(), name, true))
                .hasMessageContainingAll("outbox.schema.name", name, "no such schema");
        tables.update("CREATE SCHEMA " + name);
        tables.pool().setMaximumPoolSize(1);
        tables.pool().getHikariPoolMXBean().softEvictConnections();
        Store apart = Store.open(tables.pool(), name.toUpperCase(Locale.ROOT), true);
        tables.update("INSERT INTO " + name + ".outbox_pending (topic, event_type) VALUES ('t', 'T'), ('t', 'T')");
        tables.publish("t", "k", 1);
        assertThat(apart.move(10, 1000).events()).isEqualTo(2);
        assertThat(move().events()).isOne();
    }

    @Test
    void theSchemaLivesBesideAnApplicationsMigrationsAndKeepsItsData() {
        try (var other = new Tables(newDatabase())) {
            var flyway = org.flywaydb.core.Flyway.configure()
                    .dataSource(other.pool())
                    .locations("classpath:host")
                    .load();
            assertThat(flyway.migrate().migrationsExecuted).isOne();
            assertThat(Store.attach(other.pool()).schema().isCurrent()).isFalse();
            Store.open(other.pool(), true);
            other.publish("t", "k", 1);
            assertThat(Store.open(other.pool(), true).schema().isCurrent()).isTrue();
            assertThat(flyway.validateWithResult().validationSuccessful).isTrue();
            assertThat(other.number("SELECT COUNT(*) FROM outbox_pending")).isOne();
        }
    }
}
