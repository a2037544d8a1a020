package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Dba;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class WithoutDdlRightsIT {
    private final Dba dba = new Dba();
    private final Tables tables = new Tables(dba.application);

    @AfterEach
    void close() {
        tables.close();
    }

    @Nested
    class TheGrantsAreEnough extends SupportContract {
        @Override
        Database newDatabase() {
            return dba.application;
        }
    }

    @Test
    void eachMissingGrantIsNamedAtStart() {
        List<String> grants = tables.rows(
                "SELECT privilege_type || ' ON ' || table_name FROM information_schema.table_privileges WHERE grantee = current_user");
        assertThat(grants).hasSizeGreaterThan(20);
        for (String grant : grants) {
            dba.run("REVOKE " + grant + " FROM " + dba.application.user());
            assertThatThrownBy(() -> Store.open(tables.pool(), false)).hasMessageEndingWith("Grant it " + grant);
            dba.run("GRANT " + grant + " TO " + dba.application.user());
        }
        dba.run("REVOKE ALL ON FUNCTION outbox_move FROM PUBLIC, " + dba.application.user());
        assertThatThrownBy(() -> Store.open(tables.pool(), false))
                .hasMessageEndingWith("EXECUTE ON FUNCTION outbox_move");
    }

    @Test
    void aSchemaThatIsOutOfSightIsNamedAndNeverCreatedAgain() {
        dba.run("REVOKE USAGE ON SCHEMA events FROM " + dba.application.user());
        assertThatThrownBy(() -> Store.open(tables.pool(), false)).hasMessageContaining("search path with USAGE");
        assertThatThrownBy(() -> Store.open(tables.pool(), true)).hasMessageContaining("have a DBA do it");
    }

    @Test
    void aNodeRunsOnANewerSchemaThatOnlyAddsAndOnNoOther() {
        dba.run("ALTER TABLE outbox_log ADD COLUMN later TEXT; UPDATE outbox_head SET schema_version = 4");
        Store store = Store.open(tables.pool(), true);
        tables.publish("t", "k", 1);
        assertThat(store.move(10, 1000).events()).isOne();
        assertThat(store.schema().isCurrent()).isTrue();

        dba.run("UPDATE outbox_head SET usable_from = 4");
        assertThat(store.schema().isCurrent()).isFalse();
        assertThatThrownBy(() -> Store.open(tables.pool(), true))
                .hasMessageContaining("has version 4, but this release needs version 3");
    }

    @Test
    void aProducerCanPublishAndNothingElse() {
        try (var producer = new Tables(dba.producer)) {
            producer.publish("t", "k", 1);
            for (String sql : List.of(
                    "SELECT * FROM outbox_pending",
                    "DELETE FROM outbox_pending",
                    "SELECT * FROM outbox_move(1, 1)",
                    "INSERT INTO outbox_pending (topic, event_type, created_at) VALUES ('t', 'T', now())")) {
                assertThatThrownBy(() -> producer.update(sql)).hasMessageContaining("permission denied");
            }
        }
        assertThat(tables.number("SELECT COUNT(*) FROM outbox_pending")).isOne();
    }
}
