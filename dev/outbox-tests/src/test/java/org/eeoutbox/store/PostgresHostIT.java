package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eeoutbox.app.Rows;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Daemon;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PostgreSQL as other people set it up. */
class PostgresHostIT {
    /** Those of PL/pgSQL appear when it is first used. */
    private static final String SETTINGS =
            "SELECT name, setting FROM pg_settings WHERE name NOT LIKE 'plpgsql.%' ORDER BY name";

    private static Database newDatabase(String... setUp) {
        Database database = Postgres.shared().newDatabase();
        try (var owner = new Tables(database)) {
            String name = owner.rows("SELECT current_database()").get(0);
            Stream.of(setUp).forEach(statement -> owner.update(statement.formatted(name)));
        }
        return database;
    }

    private static Database replicated() {
        return newDatabase("CREATE PUBLICATION everything FOR ALL TABLES");
    }

    @Nested
    class OperatorsUnderLogicalReplication extends SupportContract {
        @Override
        Database newDatabase() {
            return replicated();
        }

        @Test
        void everyTableTakesUpdatesAndDeletes() {
            List<String> names = tables.rows("SELECT tablename FROM pg_publication_tables");
            assertThat(names).contains("outbox_sample", "outbox_broker");
            names.forEach(table -> tables.update("DELETE FROM " + table));
        }
    }

    @Test
    void aSubscriberThatIsSetUpAsTheManualSaysFollowsTheOutbox() throws IOException {
        // A server of its own, since dropping a subscription to the same server can deadlock it.
        try (var server = new Postgres();
                var source = new Tables(server.newDatabase());
                var copy = new Tables(server.newDatabase())) {
            source.update("CREATE PUBLICATION everything FOR ALL TABLES");
            Store store = Store.open(source.pool(), true);
            Store.open(copy.pool(), true);
            copy.update("TRUNCATE outbox_head, outbox_history");
            String name = source.rows("SELECT current_database()").get(0);
            // Made apart, since a subscription within one server would wait for its own transaction.
            source.rows("SELECT pg_create_logical_replication_slot(?, 'pgoutput')", name);
            copy.update(
                    "CREATE SUBSCRIPTION %1$s CONNECTION 'host=127.0.0.1 port=%2$s user=postgres dbname=%1$s' PUBLICATION everything WITH (create_slot = false)"
                            .formatted(name, server.port()));
            eventually(() -> assertThat(copy.rows("SELECT DISTINCT srsubstate FROM pg_subscription_rel"))
                    .containsExactly("r"));
            source.publish("t", "k", 1);
            work(store);
            source.update("DELETE FROM outbox_sample");
            source.publish("t", "k", 2);
            eventually(() -> assertThat(copy.rows(
                            "SELECT payload FROM outbox_log UNION ALL SELECT payload FROM outbox_pending ORDER BY 1"))
                    .containsExactly("1", "2"));
        }
    }

    /** As some set the driver up for PgBouncer. */
    @Nested
    class ReadersWithSimpleQueries extends LogContract {
        @Override
        Database newDatabase() {
            return new Database(replicated().url() + "?preferQueryMode=simple", "postgres", "");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"LATIN1", "SQL_ASCII"})
    void aDatabaseThatCannotHoldAllTextIsRefusedAndLeftEmpty(String encoding) {
        try (var tables = new Tables(Postgres.shared().newDatabase("ENCODING '" + encoding + "' LOCALE 'C'"))) {
            assertThatThrownBy(() -> Store.open(tables.pool(), true))
                    .hasMessageContainingAll("encoding is " + encoding, "ENCODING 'UTF8'");
            assertThat(tables.rows("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?stringtype=unspecified", "?preferQueryMode=simple", "?prepareThreshold=1"})
    void ourStatementsAreReadCommittedOnAnyConnectionAndLeaveItAsItWas(String driverSettings) throws Exception {
        Database database = newDatabase();
        try (var tables = new Tables(new Database(database.url() + driverSettings, "postgres", ""))) {
            tables.pool().setMaximumPoolSize(1);
            Store store = Store.open(tables.pool(), true);
            var ours = org.eeoutbox.internal.jdbc.Database.inspect(tables.pool(), null);
            // By SQL and after the start, so that neither the pool nor the outbox knows of it.
            tables.update("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE");
            List<String> before = tables.rows(SETTINGS);

            org.eeoutbox.internal.jdbc.Database.Work<String> level =
                    sql -> sql.first("SELECT current_setting(?)", row -> row.getString(1), "transaction_isolation")
                            .orElseThrow();
            for (int run = 0; run < 7; run++) {
                assertThat(List.of(ours.autoCommit(level), ours.transaction(level), ours.report(level)))
                        .containsOnly("read committed");
            }
            assertThatThrownBy(() -> ours.autoCommit(sql -> sql.number("SELECT 1 / 0")))
                    .hasMessageContaining("division by zero");
            tables.publish("t", "k", 1);
            work(store);
            assertThat(tables.rows(SETTINGS)).isEqualTo(before);
        }
    }

    private static void work(Store store) {
        assertThat(store.move(10, 1000).events()).isOne();
        Claim lease = store.leases("node", StoreRig.LONG)
                .claim(store.due("t", "node").orElseThrow())
                .orElseThrow();
        Entry entry = store.batches()
                .fromLog(lease.due(), lease.lane().cursor(), 10, 1000)
                .entries()
                .get(0);
        store.settle(lease, false, new Settlement(List.of(new Outcome.Done(entry)), 10, null));
        store.statistics().sample();
        assertThat(store.backlog().status(Tenants.ALL).total().waiting()).isZero();
    }

    @Test
    @Tag("slow")
    void behindPgBouncerNoSettingOfOursReachesAnotherClient(@TempDir Path folder) throws Exception {
        Database direct = newDatabase("ALTER DATABASE %s SET default_transaction_isolation = 'repeatable read'");
        int port = Scratch.port();
        // One server connection, so that the two clients always share it.
        Daemon bouncer = pgBouncer(folder, port);
        String url = direct.url().replace(":" + Postgres.shared().port(), ":" + port) + "?prepareThreshold=0";
        try (var tables = new Tables(new Database(url, "postgres", ""));
                Connection business = DriverManager.getConnection(url, "postgres", "")) {
            List<String> before = Rows.of(business, SETTINGS);
            assertThat(before).contains("transaction_isolation repeatable read");
            var seen = new ArrayList<List<String>>();
            Store store = Store.open(
                    Steps.betweenTransactions(tables.pool(), () -> seen.add(Rows.of(business, SETTINGS))), true);
            tables.publish("t", "k", 1);
            work(store);
            assertThat(seen).hasSizeGreaterThan(10).containsOnly(before);
        } finally {
            bouncer.kill();
        }
    }

    // It refuses to run as root.
    private static Daemon pgBouncer(Path folder, int port) throws Exception {
        Path config = Files.writeString(folder.resolve("pgbouncer.ini"), """
                [databases]
                * = host=127.0.0.1 port=%s user=postgres
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %s
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 1
                ignore_startup_parameters = extra_float_digits
                %s
                """.formatted(
                Postgres.shared().port(), port, System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
        return new Daemon(
                        Scratch.folder("pgbouncer").resolve("pgbouncer.log"),
                        Map.of(),
                        List.of("pgbouncer", config.toString()))
                .await("process up");
    }
}
