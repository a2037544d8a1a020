package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Test;

class PostgresMigrationIT extends MigrationContract {
    PostgresMigrationIT() {
        super("postgresql", "2171df1d15a91db908c2bb09ddb61d5d4e21e9ab97a60c0eb26c7df86252d215");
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
        loadVersion1();
        run(Files.readString(Scratch.CHECKOUT.resolve("server-config/postgresql/partition-log.sql")));
        upgradeAndGoOn();
        assertThat(Store.attach(tables.pool()).partitions().exist()).isTrue();
    }

    @Test
    void aRoleWithoutDdlRightsNeedsNoNewGrant() throws Exception {
        loadVersion1();
        String role = Scratch.name("shop");
        run("CREATE ROLE %1$s LOGIN; GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO %1$s"
                .formatted(role));
        try (var limited = new Tables(new Database(database.url(), role, ""))) {
            assertThatThrownBy(() -> Store.open(limited.pool(), true)).hasMessageContaining("have a DBA do it");
            run(script(2));
            assertThat(Store.open(limited.pool(), true).schema().isCurrent()).isTrue();
        }
    }
}
