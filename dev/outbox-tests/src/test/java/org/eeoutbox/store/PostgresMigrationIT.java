package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Test;

class PostgresMigrationIT extends MigrationContract {
    PostgresMigrationIT() {
        super(
                "postgresql",
                "2171df1d15a91db908c2bb09ddb61d5d4e21e9ab97a60c0eb26c7df86252d215",
                "6be6fbed74c2cab5a90be0d0638f8d97fd4962156bd245bb5ae80cadb317f3f6");
    }

    @Override
    Database newDatabase() {
        return Postgres.shared().newDatabase();
    }

    @Override
    void run(String script) throws SQLException {
        try (Connection connection = tables.pool().getConnection()) {
            connection.createStatement().execute(script);
        }
    }

    @Test
    void neverLostAPartitionedLogOfVersion1OpensWholeAndGoesOn() throws Exception {
        load(1);
        run(Files.readString(Scratch.CHECKOUT.resolve("server-config/postgresql/partition-log.sql")));
        Version1.goOn(tables, upgrade(), dump(1));
        assertThat(Store.attach(tables.pool()).partitions().exist()).isTrue();
    }

    @Test
    void aRoleWithoutDdlRightsNeedsNoNewGrant() throws Exception {
        load(1);
        String role = Scratch.name("shop");
        run("CREATE ROLE %1$s LOGIN; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO %1$s"
                .formatted(role));
        try (var limited = new Tables(new Database(database.url(), role, ""))) {
            assertThatThrownBy(() -> Store.open(limited.pool(), true)).hasMessageContaining("have a DBA do it");
            run(script(2));
            run(script(3));
            assertThat(Store.open(limited.pool(), true).schema().isCurrent()).isTrue();
        }
    }

    @Test
    void aRoleWithTheGrantsOfVersion2NeedsNoNewOneAndAProducerGetsNone() throws Exception {
        load(2);
        String role = Scratch.name("shop");
        run("""
                CREATE ROLE %1$s LOGIN; CREATE ROLE %1$s_producer;
                GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO %1$s;
                REVOKE INSERT, UPDATE, DELETE ON outbox_history, outbox_purged FROM %1$s; REVOKE UPDATE ON outbox_attempt FROM %1$s;
                GRANT INSERT ON outbox_pending TO %1$s_producer;
                REVOKE ALL ON FUNCTION outbox_move FROM PUBLIC; GRANT EXECUTE ON FUNCTION outbox_move TO %1$s""".formatted(role));
        run(script(3));
        try (var limited = new Tables(new Database(database.url(), role, ""))) {
            limited.publish("new", "k", 1);
            assertThat(Store.open(limited.pool(), false).move(10, 1000).events())
                    .isEqualTo(2);
        }
        assertThat(tables.rows(
                        "SELECT table_name FROM information_schema.table_privileges WHERE grantee = ?",
                        role + "_producer"))
                .containsExactly("outbox_pending");
        assertThat(tables.rows(
                        "SELECT has_function_privilege(?, CAST('outbox_move' AS REGPROC), 'EXECUTE')",
                        role + "_producer"))
                .containsExactly("f");
    }

    @Test
    void aPublicationKeepsItsTables() throws Exception {
        load(2);
        run(
                "CREATE PUBLICATION everything FOR ALL TABLES; CREATE PUBLICATION lanes FOR TABLE outbox_lane, outbox_passed");
        upgrade();
        assertThat(tables.rows("SELECT tablename FROM pg_publication_tables WHERE pubname = 'lanes'"))
                .containsExactlyInAnyOrder("outbox_lane", "outbox_passed");
    }

    @Test
    void anUpgradeWaitsForAnOldNodeThatLocksInAnotherOrderAndForNoPublisher() throws Exception {
        load(2);
        try (Connection publisher =
                        tables.begin("INSERT INTO outbox_pending (topic, event_type) VALUES ('t', 'Test')");
                Connection replace = tables.begin("SELECT * FROM outbox_held FOR UPDATE")) {
            CompletableFuture<Store> upgrade = CompletableFuture.supplyAsync(() -> Store.open(tables.pool(), true));
            eventually(() -> assertThat(tables.number("""
                            SELECT COUNT(*) FROM pg_stat_activity
                             WHERE datname = current_database() AND wait_event IN ('relation', 'PgSleep')""")).isOne());
            tables.publish("t", "k", 1);
            Rows.of(replace, "UPDATE outbox_head SET last_position = 25");
            Rows.of(replace, "UPDATE outbox_lane SET sent = 77 WHERE topic = 't'");
            replace.commit();
            assertThat(upgrade.get().schema().isCurrent()).isTrue();
            publisher.commit();
        }
        assertThat(tables.rows("SELECT target FROM outbox_lane WHERE sent = 77"))
                .containsExactly("queue:a");
    }
}
