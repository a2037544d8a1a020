package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.testing.Dba;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The log after {@code partition-log.sql}, used by a role without DDL rights. */
class PartitionedLogIT extends RetentionContract {
    private static final String PARTITIONS = "SELECT relname FROM pg_inherits JOIN pg_class ON oid = inhrelid";

    private final Dba dba = new Dba();

    @Override
    Database newDatabase() {
        dba.script("server-config/postgresql/grant-retention.sql");
        dba.script("server-config/postgresql/partition-log.sql");
        // The tests change times, which the outbox never does.
        dba.run("GRANT UPDATE ON outbox_log, outbox_audit TO " + dba.application.user());
        return dba.application;
    }

    @Nested
    class ForReaders extends LogContract {
        @Override
        Database newDatabase() {
            var own = new Dba();
            own.script("server-config/postgresql/partition-log.sql");
            return own.application;
        }
    }

    private void dropAllMonths() {
        tables.rows(PARTITIONS + " WHERE relname <> 'outbox_log_other'").forEach(name -> dba.run("DROP TABLE " + name));
    }

    @Test
    void aMissingPartitionNeverStopsTheMove() {
        dropAllMonths();
        send(1);
        sweep(null, null);
        send(2);
        assertThat(log()).containsExactly("1 1", "2 2");
        assertThat(tables.rows(PARTITIONS))
                .as("the default, and the two coming months")
                .hasSize(3);
    }

    @Test
    void aMonthIsDroppedWholeUnlessItHasAParkedEvent() {
        dropAllMonths();
        for (int month = 1; month <= 2; month++) {
            dba.run("""
                    CREATE TABLE outbox_log_2020_0%1$s (LIKE outbox_log_other INCLUDING ALL);
                    ALTER TABLE outbox_log ATTACH PARTITION outbox_log_2020_0%1$s FOR VALUES FROM ('2020-0%1$s-01Z') TO ('2020-0%2$s-01Z')""".formatted(month, month + 1));
        }
        parkFirstOfThree();
        send(4, 5, 6);
        backdate(4, 1);
        backdate(6, 2);
        // That function fails on a delete, so this month can go only by being dropped.
        dba.run(
                "CREATE TRIGGER no_deletes BEFORE DELETE ON outbox_log_2020_02 FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger()");

        sweep(null, Scratch.folder("archive"));

        assertThat(log()).containsExactly("1 1", "2 2", "3 3");
        assertThat(tables.rows(PARTITIONS)).contains("outbox_log_2020_01").doesNotContain("outbox_log_2020_02");
        assertThatThrownBy(() -> store.log().read(T, 5, 1, 1)).isInstanceOf(HistoryGone.class);
    }

    @Test
    void aLogInUseIsPartitionedUnderARunningNode() {
        var own = new Dba();
        try (var used = new Tables(own.application)) {
            Store running = Store.open(used.pool(), false);
            for (int i = 1; i <= 20; i++) {
                if (i == 15) {
                    own.script("server-config/postgresql/partition-log.sql");
                }
                used.publish("t", "k", i);
                running.move(10, 1000);
                assertThat(running.log().read(T, 0, 100, 1000).events()).hasSize(i);
            }
            assertThat(Store.open(used.pool(), false).partitions().exist()).isTrue();
            assertThatThrownBy(running.schema()::requireRetentionGrants).hasMessageContaining("DELETE ON outbox_log");
            assertThatThrownBy(() -> used.update("SELECT outbox_drop_partition('outbox_log_2020_01')"))
                    .hasMessageContaining("insufficient_privilege");
        }
    }
}
