package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Postgres;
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
        assertThat(store.lanes().work())
                .isEqualTo(
                        new Lanes.Work(false, false, false, false, store.log().head()));
        assertThat(tables.rows(versions)).isEqualTo(before);
    }
}
