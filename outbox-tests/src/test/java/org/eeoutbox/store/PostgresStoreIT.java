package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Test;

class PostgresStoreIT extends SharedStoreContract {

    @Override
    DatabaseServer server() {
        return Postgres.shared();
    }

    @Test
    void anIdleNodeWritesNothing() {
        parkFirstOfThree();
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, due_at) VALUES ('t', 'T', now() + interval '1 hour')");
        String versions = "SELECT xmin, xmax FROM outbox_head UNION ALL SELECT xmin, xmax FROM outbox_lane";
        List<String> before = tables.rows(versions);
        assertThat(store.lanes().work()).isEqualTo(new Lanes.Work(false, false, false, false));
        assertThat(tables.rows(versions)).isEqualTo(before);
    }

    @Test
    void aSerializablePoolIsUsedAtReadCommittedAndGivenBackAsItWas() throws Exception {
        try (var strict = new Tables(newDatabase())) {
            strict.pool().setTransactionIsolation("TRANSACTION_SERIALIZABLE");
            String level = org.eeoutbox.store.Database.inspect(strict.pool(), null)
                    .transaction(sql -> sql.first("SHOW transaction_isolation", row -> row.getString(1))
                            .orElseThrow());
            assertThat(level).isEqualTo("read committed");
            assertThat(strict.rows("SHOW transaction_isolation")).containsExactly("serializable");
        }
    }
}
