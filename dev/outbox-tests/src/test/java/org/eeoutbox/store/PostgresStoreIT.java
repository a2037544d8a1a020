package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Postgres;
import org.junit.jupiter.api.Test;

class PostgresStoreIT extends SharedStoreContract {

    @Override
    DatabaseServer server() {
        return Postgres.shared();
    }

    @Test
    void anIdleNodeWritesNothing() throws Exception {
        parkFirstOfThree();
        tables.update(
                "INSERT INTO outbox_pending (topic, event_type, due_at) VALUES ('t', 'T', now() + interval '1 hour')");
        // A row's versions change with each write to it, and with each lock on it.
        String versions = tables.rows("SELECT tablename FROM pg_tables WHERE tablename LIKE 'outbox%'").stream()
                .map(table -> "SELECT xmin, xmax FROM " + table)
                .collect(Collectors.joining(" UNION ALL "));

        try (Outbox node = LocalNode.of(tables, Map.of(), () -> null, List.of("broker.url=none"));
                AutoCloseable ticks = LocalNode.tick(node)) {
            eventually(() -> assertThat(tables.number("SELECT COUNT(*) FROM outbox_restore"))
                    .isOne());
            eventually(() -> {
                List<String> before = tables.rows(versions);
                steadily(
                        Duration.ofSeconds(1),
                        () -> assertThat(tables.rows(versions)).isEqualTo(before));
            });
        }
    }
}
