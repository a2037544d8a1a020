package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.app.Rows;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.transport.Selectors;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.Test;

class PostgresStoreIT extends SharedStoreContract {

    @Override
    DatabaseServer server() {
        return Postgres.shared();
    }

    @Test
    void aSearchTakesAsManyStatementsForFiftyEventsAsForOne() {
        tables.publish("t", "one", 0);
        for (int payload = 1; payload <= 50; payload++) {
            tables.publish("t", "fifty", payload);
            move();
            turn(null);
        }
        var calls = new AtomicInteger();
        Store counted = Store.attach(Steps.eachStatement(tables.pool(), calls::incrementAndGet));
        List<Integer> statements = Stream.of("one", "fifty")
                .map(key -> {
                    calls.set(0);
                    assertThat(counted.search()
                                    .search(key, null, new Paging(null, 50), Tenants.ALL)
                                    .items())
                            .hasSize(key.equals("one") ? 1 : 50)
                            .allMatch(event -> event.state() == State.SENT)
                            .extracting(EventSummary::resolvedAt)
                            .doesNotHaveDuplicates();
                    return calls.get();
                })
                .toList();
        assertThat(statements.get(1)).isPositive().isEqualTo(statements.get(0));
    }

    @Test
    void aSessionWithoutTriggersStillHasItsEventsMeasuredAndDelayed() throws Exception {
        try (Connection producer = tables.begin("SET LOCAL session_replication_role = replica")) {
            Rows.of(
                    producer,
                    "INSERT INTO outbox_pending (topic, event_type, payload, size_bytes, due_at) VALUES ('t', 'T', 'é', 0, now() + interval '1 hour')");
            producer.commit();
        }
        assertThat(tables.rows("SELECT size_bytes FROM outbox_pending WHERE wait_until = due_at"))
                .containsExactly("2");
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

    @Test
    void aRowThatIsChangedDuringItsMoveIsLoggedAsChanged() throws Exception {
        tables.publish("t", "k", 1, 2);
        try (Connection other = tables.begin("UPDATE outbox_pending SET payload = '3' WHERE payload = '1'")) {
            var moving = CompletableFuture.supplyAsync(this::move);
            eventually(() -> assertThat(
                            tables.number(
                                    "SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'"))
                    .isOne());
            other.commit();
            assertThatThrownBy(moving::join).hasMessageContaining("Someone changed pending events");
        }
        move();
        assertThat(log()).containsExactly("1 3", "2 2");
    }

    @Test
    void aSelectorThatIsTooLongToKeepCostsNoStatementAtEachLook() {
        var calls = new AtomicInteger();
        var selectors = new Selectors(Store.attach(Steps.eachStatement(tables.pool(), calls::incrementAndGet))
                .database());
        calls.set(0);
        for (int look = 0; look < 100; look++) {
            assertThat(selectors.learn("default", "q", Set.of("x".repeat(5000))))
                    .isEmpty();
        }
        assertThat(calls.get()).isBetween(1, 99);
    }
}
