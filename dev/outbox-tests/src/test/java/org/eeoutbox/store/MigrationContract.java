package org.eeoutbox.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.eeoutbox.internal.schema.Migration;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.Test;

/** Creating and upgrading the schema, on every database. */
abstract class MigrationContract extends MigrationRig {
    private final List<String> checksums;

    /** The checksums are those of the released scripts, in order. */
    MigrationContract(String folder, String... checksums) {
        super(folder);
        this.checksums = List.of(checksums);
    }

    @Test
    void aReleasedScriptNeverChanges() throws Exception {
        for (int version = 1; version <= checksums.size(); version++) {
            byte[] digest =
                    MessageDigest.getInstance("SHA-256").digest(script(version).getBytes(UTF_8));
            assertThat(HexFormat.of().formatHex(digest)).isEqualTo(checksums.get(version - 1));
        }
    }

    @Test
    void neverLostWhatVersion1WroteOpensWholeAndGoesOn() throws Exception {
        load(1);
        Version1.goOn(tables, upgrade(), dump(1));
    }

    @Test
    void neverLostWhatVersion2WroteOpensWholeAndGoesOn() throws Exception {
        load(2);
        List<String> leases = Version2.leasesAndStalls(tables, false);
        Store store = upgrade();
        Version2.assertMigrated(tables);
        assertThat(Version2.leasesAndStalls(tables, true)).isEqualTo(leases);
        Version2.goOn(tables, store);
    }

    /** Checks that all which need not change is as it was. */
    Store upgrade() throws SQLException {
        Map<String, List<String>> lasting = Snapshots.lastingColumns(tables);
        lasting.put("outbox_head", List.of("last_position", "logged_at"));
        Map<String, List<String>> before = Snapshots.rows(tables, lasting);
        Store store = Store.open(tables.pool(), true);
        assertThat(Snapshots.rows(tables, lasting)).isEqualTo(before);
        assertThat(tables.rows("SELECT schema_version, usable_from FROM outbox_head"))
                .containsExactly("3 2");
        return store;
    }

    @Test
    void neverLostTheRowsOfALaneThatWasDeletedByHandGetALaneAgain() throws Exception {
        load(2);
        tables.update("DELETE FROM outbox_lane WHERE topic IN ('t', 't > consumer:stock', 't > queue:b', 'u')");
        tables.update("DELETE FROM outbox_held WHERE target = 'queue:b'");
        tables.update("DELETE FROM outbox_passed WHERE topic = 't > queue:b'");
        upgrade();
        assertThat(tables.rows("""
                SELECT kind, topic, target, transport, state, cursor_position FROM outbox_lane
                 WHERE id IN (12, 16, 17, 19, 22) ORDER BY id"""))
                .containsExactly(
                        "DESTINATION t queue:t default ACTIVE 11",
                        "CONSUMER t stock null LEFT_OVER 11",
                        "DESTINATION t queue:b null LEFT_OVER 11",
                        "DESTINATION u queue:u default ACTIVE 16",
                        "RESEND t queue:again default ACTIVE 4");
    }

    @Test
    void aNodeThatMayNotMigrateNamesTheScriptsAndRunsOnceADbaHasAppliedThem() throws Exception {
        load(1);
        assertThatThrownBy(() -> Store.open(tables.pool(), false))
                .hasMessageEndingWith("needs version 3. Have V2__outbox.sql and V3__outbox.sql applied");
        run(script(2));
        run(script(3));
        assertThat(Store.open(tables.pool(), false).move(10, 1000).events()).isEqualTo(2);
    }

    @Test
    void tablesThatWereEmptiedKeepTheirVersion() throws Exception {
        Store.open(tables.pool(), true);
        tables.update("DELETE FROM outbox_head");
        Store.open(tables.pool(), true);
        assertThat(tables.rows("SELECT schema_version, usable_from FROM outbox_head"))
                .containsExactly("3 2");
    }

    @Test
    void nodesStartTogetherOnAnEmptyDatabase() throws Exception {
        var together = new CyclicBarrier(6);
        Callable<Store> node = () -> {
            together.await();
            return Store.open(tables.pool(), true);
        };
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Store> started : threads.invokeAll(Collections.nCopies(together.getParties(), node))) {
                assertThat(started.get().schema().isCurrent()).isTrue();
            }
        } finally {
            threads.shutdown();
        }
    }

    /** The last script has a test of its own, with rows. */
    @Test
    void aFirstStartThatDiesAtAnyStepIsFinishedByTheNext() throws SQLException {
        Store.open(tables.pool(), true);
        Map<String, List<String>> whole = Snapshots.columns(tables);
        int step = 0;
        for (boolean atLastScript = false; !atLastScript; step++) {
            startOver();
            boolean finished = dieAt(step);
            atLastScript = finished
                    || (Snapshots.columns(tables).containsKey("outbox_head")
                            && tables.number("SELECT COUNT(*) FROM outbox_head WHERE schema_version > 1") > 0);
            Store store = Store.open(tables.pool(), true);
            assertThat(Snapshots.columns(tables)).as("after step %s", step).isEqualTo(whole);
            tables.publish("t", "k", 1);
            assertThat(store.move(1, 1).events()).isOne();
        }
        assertThat(step).isGreaterThan(Migration.SCRIPTS.size());
    }

    @Test
    void neverLostAnUpgradeThatDiesAtAnyStepIsFinishedByTheNextStartAndOldNodesHarmNothing() throws Exception {
        load(2);
        OldNode.assertAtWork(tables);
        startOver();
        load(2);
        Store.open(tables.pool(), true);
        Map<String, List<String>> columns = Snapshots.columns(tables);
        assertThat(columns.keySet()).as("helper tables").noneMatch(table -> table.matches(".*_(2|3|name)"));
        List<String> indexes = Snapshots.indexes(tables);
        assertThat(indexes).contains("outbox_lane_topic topic", "outbox_held_key lane_id", "outbox_held_due lane_id");
        Map<String, List<String>> whole = comparableRows(columns);
        int step = 0;
        for (boolean finished = false; !finished; step++) {
            startOver();
            load(2);
            finished = dieAt(step);
            if (OldNode.isShutOut(tables)) {
                OldNode.assertHarmless(tables);
            }
            tables.publish("t", "k", 99);
            tables.update("DELETE FROM outbox_pending WHERE payload = '99'");
            Store.open(tables.pool(), true);
            assertThat(Snapshots.columns(tables)).as("after step %s", step).isEqualTo(columns);
            assertThat(Snapshots.indexes(tables)).as("after step %s", step).isEqualTo(indexes);
            assertThat(comparableRows(columns)).as("after step %s", step).isEqualTo(whole);
        }
        assertThat(step).isGreaterThan(2);
        assertThat(OldNode.isShutOut(tables)).isTrue();
    }

    private boolean dieAt(int step) {
        boolean finished = Steps.dieAt(step, tables.pool(), pool -> Store.open(pool, true));
        tables.pool().getHikariPoolMXBean().softEvictConnections();
        return finished;
    }

    // Version 2 does not say since when a resend is stalled, so that is the time of the migration.
    private Map<String, List<String>> comparableRows(Map<String, List<String>> columns) {
        tables.update("UPDATE outbox_lane SET stalled_since = NULL WHERE kind = 'RESEND'");
        return Snapshots.rows(tables, columns);
    }
}
