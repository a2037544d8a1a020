package org.eeoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimingMoveIT {
    private final Tables tables = new Tables(Postgres.shared().newDatabase());
    private final Store store = Store.open(tables.pool(), true);
    private final ClaimingMove move = new ClaimingMove(
            store.database(),
            store.batches(),
            Settings.read(Map.of("outbox.broker.url", "none"), "test"),
            Clock.SYSTEM);

    @BeforeEach
    void addLanes() {
        tables.update("""
                INSERT INTO outbox_lane (id, kind, topic, target, transport)
                SELECT id, 'DESTINATION', topic, 'queue:' || topic, 'default'
                  FROM (VALUES (1, 't'), (2, 'u'), (3, 'unwanted')) lanes (id, topic)""");
    }

    @AfterEach
    void close() {
        tables.close();
    }

    /** Each claimed lane with the payloads that it may send without a read of its own. */
    private List<String> move(int most) {
        return move.run(100, 1 << 20, new ClaimingMove.Wanted(List.of(1L, 2L), most)).claimed().stream()
                .map(lane -> lane.claim().lane().topic()
                        + lane.batch().take(lane.claim().lane(), 100).stream()
                                .flatMap(batch -> batch.entries().stream())
                                .map(entry -> entry.event().payload().text())
                                .toList())
                .toList();
    }

    @Test
    void eachWantedLaneGetsItsOwnEventsInOrder() {
        tables.publish("t", "k", 1);
        tables.publish("u", "k", 2);
        tables.publish("unwanted", "k", 3);
        tables.publish("t", "k", 4);
        assertThat(move(4)).containsExactlyInAnyOrder("t[1, 4]", "u[2]");
        assertThat(store.due().all()).extracting(due -> due.lane().topic()).containsExactly("unwanted");
    }

    @Test
    void noMoreLanesAreClaimedThanCanStart() {
        tables.publish("t", "k", 1);
        tables.publish("u", "k", 2);
        assertThat(move(1)).hasSize(1);
        assertThat(store.due().all()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"is_paused = TRUE", "stalls = 1", "lease_until = now() + INTERVAL '1 hour'"})
    void aLaneThatIsNotFreeAndFlowingIsLeftAlone(String state) {
        tables.update("UPDATE outbox_lane SET " + state);
        tables.publish("t", "k", 1);
        assertThat(move(4)).isEmpty();
        assertThat(store.log().head()).isOne();
    }

    @Test
    void containedALockedLaneDoesNotHoldUpTheMove() throws Exception {
        tables.publish("t", "k", 1);
        try (Connection lock = tables.begin("UPDATE outbox_lane SET sent = 1")) {
            assertThat(move(4)).isEmpty();
        }
        assertThat(store.log().head()).isOne();
    }

    @Test
    void neverLostALaneThatIsBehindIsNotGivenLaterEvents() {
        tables.publish("t", "k", 1);
        store.move(100, 1 << 20);
        tables.publish("t", "k", 2);
        assertThat(move(4)).isEmpty();
    }

    @Test
    void neverLostNorIsOneThatAnotherMoveHasAddedToDuringTheStatement() throws Exception {
        // The statement has its snapshot by the time that its function waits here.
        String function = tables.rows("SELECT pg_get_functiondef(CAST('outbox_move' AS REGPROC))")
                .get(0);
        tables.update(function.replace(
                "moved := 0;", "moved := 0; IF max_returned > 0 THEN PERFORM pg_advisory_xact_lock(7); END IF;"));
        tables.publish("t", "k", 1, 2);
        CompletableFuture<List<String>> claimed;
        try (Connection lock = tables.begin("SELECT pg_advisory_xact_lock(7)")) {
            claimed = CompletableFuture.supplyAsync(() -> move(4), task -> new Thread(task).start());
            eventually(() -> assertThat(
                            tables.rows(
                                    "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory' AND datname = current_database()"))
                    .isNotEmpty());
            store.move(1, 1 << 20);
        }
        assertThat(claimed.join()).isEmpty();
        assertThat(store.log().head()).isEqualTo(2);
    }

    @Test
    void orderedByKeyAnEventBehindAHeldOneIsNotHandedOverAsFree() {
        tables.update("""
                INSERT INTO outbox_held (log_position, content_position, event_id, lane_id, event_type, event_key, size_bytes, unsent_since, state)
                VALUES (0, 0, gen_random_uuid(), 1, 'T', 'k', 1, now(), 'PARKED')""");
        tables.publish("t", "k", 1);
        tables.publish("u", "k", 2);
        assertThat(move(4)).containsExactlyInAnyOrder("t[]", "u[2]");
    }
}
