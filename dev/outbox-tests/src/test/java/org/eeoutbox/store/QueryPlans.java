package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.DueQueries;
import org.eeoutbox.internal.resend.ResendDriver;
import org.eeoutbox.internal.scheduled.Cancellation;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts the rows that the database reads for the hot statements, which shows their plans. */
abstract class QueryPlans extends StoreRig {
    private static final int LARGE = 60_000;

    /** A plan that scans any of the large tables once passes this many times over. */
    private static final int FEW = 3000;

    private static final List<String> TABLES = Stream.of("pending", "log", "held", "passed", "resolved", "attempt")
            .map(name -> "outbox_" + name)
            .toList();

    /** Stops the database from taking a table's statistics by itself. */
    abstract void keepStatistics(String table);

    abstract void analyze(String table);

    abstract long rowsRead();

    @ParameterizedTest(name = "statistics taken while empty: {0}")
    @ValueSource(booleans = {true, false})
    void theHotStatementsStayOnTheirIndexes(boolean stale) throws Exception {
        // One connection, whose cached plans are the ones that are used.
        tables.pool().setMaximumPoolSize(1);
        tables.pool().getHikariPoolMXBean().softEvictConnections();
        TABLES.forEach(this::keepStatistics);
        TABLES.forEach(this::analyze);
        for (int round = 0; round < 12; round++) {
            tables.publish("t", "warm", "0", "bad");
            move();
            turn("bad");
            store.actions().replay(ParkedFilter.ALL, 0, ANN);
            turn(null);
            store.due().all();
            store.log().read(new Scope(Set.of("t"), null, null), 0, 100, 1 << 20);
        }
        grow();
        if (!stale) {
            TABLES.forEach(this::analyze);
        }

        readsFew("a move", () -> assertThat(store.move(100, 1 << 20).events()).isEqualTo(100));
        readsFew("a cancel", this::cancelOne);
        long head = store.log().head();
        readsFew(
                "a tick", () -> assertThat(store.due().work()).isEqualTo(new DueQueries.Work(true, true, false, head)));
        readsFew("the search for due lanes", () -> assertThat(store.due().all()).hasSize(2));
        readsFew("a turn beside held keys", () -> assertThat(turn(null)).hasSize(99));
        readsFew(
                "a feed page of a rare topic",
                () -> assertThat(store.log()
                                .read(new Scope(Set.of("t"), null, null), 0, 100, 1 << 20)
                                .events())
                        .hasSize(100));
        tables.update("UPDATE outbox_held SET state = 'WAITING', due_at = unsent_since WHERE state = 'PARKED'");
        for (int round = 0; round < 3; round++) {
            readsFew("a turn of held events", () -> assertThat(turn(null)).hasSizeGreaterThan(50));
        }
        tables.update("UPDATE outbox_held SET state = 'WAITING', due_at = unsent_since, event_key = NULL");
        // Lets the database drop the index entries that the update has left behind.
        keepStatistics("outbox_held");
        readsFew("a turn after a mass replay", () -> assertThat(turn(null)).hasSize(100));
    }

    @Test
    void aLongHistoryCostsTheConsoleAndAResendNothing() {
        tables.pool().setMaximumPoolSize(1);
        tables.pool().getHikariPoolMXBean().softEvictConnections();
        tables.publishRange("t", 1, LARGE, 1000);
        while (store.move(8000, 1 << 30).more()) {
            tables.update("SELECT 1");
        }
        tables.update(
                "INSERT INTO outbox_passed SELECT (SELECT id FROM outbox_lane), log_position, logged_at, 'SENT' FROM outbox_log WHERE log_position < ?",
                LARGE - 9);
        tables.update("UPDATE outbox_lane SET cursor_position = ?", LARGE - 10);
        TABLES.forEach(this::keepStatistics);
        TABLES.forEach(this::analyze);
        store.backlog().status(Tenants.ALL);
        readsFew(
                "the status",
                () -> assertThat(store.backlog().status(Tenants.ALL).total().waiting())
                        .isEqualTo(10));
        readsFew(
                "a search",
                () -> assertThat(store.search()
                                .search("7", null, new Paging(null, 50), Tenants.ALL)
                                .items())
                        .hasSize(50));
        store.resends().start("t", new LogRange(new LogRange.Position(LARGE - 500), null), Route.typed("again"), ANN);
        readsFew(
                "a resend's batch",
                () -> assertThat(new ResendDriver(store.database(), null)
                                .read(store.batches(), store.due().all().get(1), LARGE - 501, 100, 1 << 20)
                                .entries())
                        .hasSize(100));
    }

    @Test
    @Tag("slow")
    void noRequestOrTickReadsAllScheduledEventsOrAllOfTheLogOrAllStalledTopics() {
        tables.pool().setMaximumPoolSize(1);
        tables.pool().getHikariPoolMXBean().softEvictConnections();
        tables.update("INSERT INTO outbox_pending (topic, event_type) SELECT CONCAT('typo', n % 50000), 'T' FROM "
                + tables.numbers(1, 200_000));
        while (store.move(8000, 1 << 30).more()) {
            tables.update("SELECT 1");
        }
        tables.update("UPDATE outbox_lane SET stalls = 9, retry_at = now() + INTERVAL '1' DAY");
        Stream.concat(TABLES.stream(), Stream.of("outbox_lane")).forEach(table -> {
            keepStatistics(table);
            analyze(table);
        });
        store.due().work();
        readsFew("a tick", () -> assertThat(store.due().work().lanes()).isFalse());
        readsAtMost(
                30_000,
                "a feed page that matches nothing",
                () -> assertThat(store.log()
                                .read(new Scope(null, Set.of("nomatch"), null), 0, 500, 1 << 20)
                                .events())
                        .isEmpty());

        tables.update("DELETE FROM outbox_lane");
        tables.update("TRUNCATE TABLE outbox_log");
        for (int part = 0; part < 10; part++) {
            tables.update(
                    "INSERT INTO outbox_pending (topic, event_type, due_at) SELECT 't', 'T', now() + INTERVAL '1' DAY FROM "
                            + tables.numbers(1, 100_000));
        }
        Stream.concat(TABLES.stream(), Stream.of("outbox_lane")).forEach(table -> {
            keepStatistics(table);
            analyze(table);
        });
        readsAtMost(
                60_000,
                "the status",
                () -> assertThat(store.backlog().status(Tenants.ALL).scheduledExact())
                        .isFalse());
        while (store.backlog().tally().isDue()) {
            store.backlog().tally().step();
        }
        assertThat(store.backlog().status(Tenants.ALL).total().scheduled()).isEqualTo(1_000_000);
    }

    /** A long backlog of another topic, one key with many held events and one with none, and many events that are pending or scheduled. */
    private void grow() {
        tables.publish("t", "alone", "alone");
        tables.publishRange("t", 1, LARGE, 1);
        tables.publishRange("other", 1, LARGE, 1000);
        while (store.move(8000, 1 << 30).more()) {
            tables.update("SELECT 1");
        }
        tables.update("""
                INSERT INTO outbox_held (log_position, content_position, event_id, lane_id, event_type, event_key, size_bytes, unsent_since, state)
                SELECT log_position, log_position, event_id, (SELECT id FROM outbox_lane WHERE topic = 't'), event_type, event_key, size_bytes, unsent_since,
                       CASE WHEN payload IN ('1', 'alone') THEN 'PARKED' ELSE 'HELD' END
                  FROM outbox_log WHERE topic = 't' AND event_key IN ('0', 'alone')""");
        tables.update(
                "UPDATE outbox_lane SET cursor_position = (SELECT MAX(log_position) FROM outbox_held) WHERE topic = 't'");
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, due_at) SELECT 't', 'T', now() + INTERVAL '1' DAY FROM "
                        + tables.numbers(1, LARGE));
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, event_key, payload) SELECT 't', 'T', CASE WHEN n = 50 THEN '0' ELSE CONCAT('free', n) END, n FROM "
                        + tables.numbers(1, LARGE));
        // Marks the index entries of the moved rows as dead, as each move does for those of the one before.
        tables.rows("SELECT seq FROM outbox_pending WHERE wait_until IS NULL ORDER BY wait_until, seq LIMIT 1");
    }

    private void cancelOne() {
        UUID id = UUID.randomUUID();
        tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, due_at) VALUES (?, 't', 'T', now() + INTERVAL '2' DAY)",
                id);
        LocalHandlers local = new LocalHandlers(tables.pool()).on("c", "t", null, null);
        var cancellation = new Cancellation(Store.attach(local.dataSource()).database());
        assertThatCode(() -> local.all()
                        .get(0)
                        .inTransaction(() -> assertThat(cancellation.cancel(id)).isTrue()))
                .doesNotThrowAnyException();
    }

    private void readsFew(String what, Runnable work) {
        readsAtMost(FEW, what, work);
    }

    private void readsAtMost(long rows, String what, Runnable work) {
        long before = rowsRead();
        work.run();
        assertThat(rowsRead() - before).as("rows read for %s", what).isBetween(1L, rows);
    }
}
