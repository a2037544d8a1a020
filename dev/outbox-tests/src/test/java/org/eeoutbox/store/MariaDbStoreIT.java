package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.eeoutbox.app.Rows;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.retention.OldRows;
import org.eeoutbox.internal.schema.Grants;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.Step;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class MariaDbStoreIT extends SharedStoreContract {
    @Override
    DatabaseServer server() {
        return MariaDb.shared();
    }

    String isolationVariable() {
        return "tx_isolation";
    }

    /** Makes the statement after it fail if it has to wait for a lock. */
    String atOnce() {
        return "SET STATEMENT innodb_lock_wait_timeout = 0 FOR ";
    }

    @Test
    void aProducersDueTimeIsInItsOwnZoneAndNoSqlModeCutsAValue() throws SQLException {
        String insert = "INSERT INTO outbox_pending (topic, event_type, event_key, due_at) VALUES ('t', 'T', ?, %s)";
        try (Connection producer = tables.begin("SET sql_mode = ''")) {
            for (String zone : List.of("-11:00", "+13:00")) {
                Rows.of(producer, "SET time_zone = ?", zone);
                for (String offset : List.of("-", "+")) {
                    Rows.of(producer, insert.formatted("NOW() " + offset + " INTERVAL 10 MINUTE"), offset);
                }
            }
            assertThatThrownBy(() -> Rows.of(producer, insert.formatted("NULL"), "k".repeat(300)))
                    .hasMessageContaining("event_key");
            assertThatThrownBy(() -> Rows.of(producer, insert.formatted("'2200-01-01'"), "k"))
                    .hasMessageContaining("due_at");
            producer.commit();
        }
        move();
        assertThat(tables.rows("SELECT event_key FROM outbox_log")).containsExactly("-", "-");
    }

    @Test
    void ourSessionSettingsAreUndone() {
        tables.pool().setMaximumPoolSize(1);
        tables.pool().getHikariPoolMXBean().softEvictConnections();
        String settings = "SELECT @@wait_timeout, @@net_write_timeout, @outbox_wait, @outbox_write, @outbox_level, @@"
                + isolationVariable();
        // Not the level that the pool had at the start.
        tables.update("SET SESSION TRANSACTION ISOLATION LEVEL SERIALIZABLE");
        List<String> before = tables.rows(settings);
        parkFirstOfThree();
        assertThatThrownBy(() -> store.log().read(Scope.ALL, 99, 1, 1)).hasMessageContaining("past the log's last");
        assertThat(tables.rows(settings)).isEqualTo(before);
    }

    @Test
    void aConnectionOrATableThatCannotHoldAllTextIsRefused() {
        try (var narrow = new Tables(newDatabase())) {
            narrow.pool().setConnectionInitSql("SET NAMES utf8mb3");
            assertThatThrownBy(() -> Store.open(narrow.pool(), true))
                    .hasMessageContaining("make their character set utf8mb4");
        }
        tables.update("ALTER TABLE outbox_log CONVERT TO CHARACTER SET utf8mb3");
        assertThatThrownBy(() -> Store.open(tables.pool(), true)).hasMessageFindingMatch("outbox_log.\\w+ is utf8");
    }

    @Test
    void aUserWithoutDdlRightsRunsAndAMissingRightIsNamed() {
        Database database = newDatabase();
        String user = Scratch.name("app");
        try (var dba = new Tables(database);
                var limited = new Tables(new Database(database.url(), user, "secret"))) {
            Store.open(dba.pool(), true);
            dba.update("CREATE USER " + user + "@localhost IDENTIFIED BY 'secret'");
            Grants.ALWAYS.forEach(grant -> dba.update("GRANT " + grant + " TO " + user + "@localhost"));
            assertThat(Store.open(limited.pool(), false).schema().isCurrent()).isTrue();
            assertThatThrownBy(Store.attach(limited.pool()).schema()::requireRetentionGrants)
                    .hasMessageContaining("DELETE ON outbox_log");
            dba.update("REVOKE UPDATE ON outbox_lane FROM " + user + "@localhost");
            dba.update("REVOKE INSERT ON outbox_inbox FROM " + user + "@localhost");
            assertThatThrownBy(() -> Store.open(limited.pool(), false))
                    .hasMessageEndingWith("Grant it UPDATE ON outbox_lane; INSERT ON outbox_inbox");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void containedCancellingOrReleasingMostOfTheTableWaitsForNoOpenProducer(boolean cancel) throws SQLException {
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, due_at) SELECT 't', 'T', NOW() + INTERVAL 1 DAY FROM "
                        + tables.numbers(1, 50));
        List<UUID> ids = tables.rows("SELECT event_id FROM outbox_pending").stream()
                .map(UUID::fromString)
                .toList();
        try (Connection open = tables.begin("INSERT INTO outbox_pending (topic, event_type) VALUES ('open', 'T')")) {
            assertThat(
                            cancel
                                    ? store.scheduled().cancel(ids, ANN)
                                    : store.scheduled().sendNow(ids, ANN))
                    .isEqualTo(50);
            open.rollback();
        }
    }

    @Test
    void containedThePurgeWaitsForNoOpenMarkWhenTheStatisticsShowAnEmptyInbox() throws SQLException {
        tables.update("ALTER TABLE outbox_inbox STATS_AUTO_RECALC = 0");
        tables.update("INSERT INTO outbox_inbox (consumer, event_id, expires_at) SELECT 'c', n, '2001-01-01' FROM "
                + tables.numbers(1, 50));
        // Has the stored statistics read again, as a restart does.
        tables.update("ALTER TABLE outbox_inbox STATS_AUTO_RECALC = 0");
        try (Connection open = tables.begin("INSERT INTO outbox_inbox (consumer, event_id) VALUES ('c', 'open')")) {
            purge();
            open.commit();
        }
        assertThat(tables.rows("SELECT event_id FROM outbox_inbox")).containsExactly("open");
    }

    // The writer runs on the move's thread, so a wait would last until the database ends the move's transaction.
    @Test
    void containedAWriterCommitsBetweenAnyTwoStatementsOfAMove() {
        String delayed =
                "INSERT INTO outbox_pending (topic, event_type, created_at, due_at) VALUES ('t', 'T', '2001-01-01', '2002-01-01')";
        var written = new AtomicInteger();
        Store interrupted = Store.attach(Steps.eachStatement(tables.pool(), () -> {
            tables.publish("t", "k", 1);
            tables.update(delayed);
            written.addAndGet(2);
        }));
        assertThat(interrupted.move(1000, 1 << 20).events()).isPositive();
        move();
        assertThat(log()).hasSize(written.get());
    }

    @Test
    void containedNoWriterWaitsForTwoRelaysAndThePurgeOnANearlyEmptyTable() throws Exception {
        tables.pool().setMaximumPoolSize(40);
        openConnections(40);
        ExecutorService threads = Executors.newCachedThreadPool();
        var tasks = new ArrayList<Callable<Object>>();
        for (int writer = 0; writer < 32; writer++) {
            tasks.add(this::writeWithoutWaiting);
        }
        String unsent = "SELECT 32 * 40 - COALESCE(SUM(sent), 0) FROM outbox_lane";
        Callable<Object> relay = () -> until(unsent, this::relay);
        tasks.addAll(List.of(relay, relay, () -> until(unsent, this::purge)));
        try (Connection open = tables.begin("INSERT INTO outbox_pending (topic, event_type) VALUES ('open', 'T')")) {
            Rows.of(open, "INSERT INTO outbox_inbox (consumer, event_id) VALUES ('open', '8')");
            for (Future<Object> task : threads.invokeAll(tasks)) {
                task.get();
            }
            purge();
            open.rollback();
        } finally {
            threads.shutdown();
        }
        assertThat(tables.rows("SELECT event_id FROM outbox_log UNION ALL SELECT event_id FROM outbox_inbox"))
                .isEmpty();
    }

    /** Beforehand, since a login can be slow, and the pool makes one at a time. */
    private void openConnections(int count) throws SQLException {
        if (count > 0) {
            try (Connection held = tables.pool().getConnection()) {
                assertThat(held.isValid(5)).isTrue();
                openConnections(count - 1);
            }
        }
    }

    private Object writeWithoutWaiting() throws SQLException {
        String atOnce = atOnce();
        for (int i = 0; i < 40; i++) {
            UUID id = UUID.randomUUID();
            try (Connection business = tables.begin("SELECT 1 FROM outbox_head")) {
                Rows.of(business, atOnce + "INSERT INTO outbox_inbox (consumer, event_id) VALUES ('c', ?)", id);
                Rows.of(
                        business,
                        atOnce
                                + "INSERT INTO outbox_pending (event_id, topic, event_type, payload) VALUES (?, 't', 'T', '1')",
                        id);
                business.commit();
            }
        }
        return null;
    }

    private Object until(String zero, Runnable step) {
        eventually(() -> {
            step.run();
            assertThat(tables.number(zero)).isZero();
        });
        return null;
    }

    private void relay() {
        move();
        store.due("t", "node")
                .flatMap(lane -> store.leases("node", LONG).claim(lane))
                .ifPresent(lease -> {
                    List<Outcome> sent = batchOf(lease).entries().stream()
                            .<Outcome>map(Outcome.Done::new)
                            .toList();
                    store.settle(lease, false, new Settlement(sent, 100, null));
                });
    }

    private void purge() {
        var old = new OldRows(store.database(), 0);
        for (String topic : tables.rows("SELECT topic FROM outbox_lane")) {
            Step.all(after -> old.events(topic, after, Long.MAX_VALUE, Duration.ZERO, position -> false));
        }
        Step.all(after -> old.expiredInbox());
    }
}
