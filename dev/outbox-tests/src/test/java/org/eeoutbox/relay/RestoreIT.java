package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.MariaDb;
import org.eeoutbox.testing.MySql;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A database goes back in time, while the broker and the feed's readers do not. */
class RestoreIT extends RelayRig {
    private static final String PUBLISH =
            "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload) VALUES (?, 't', 'T', 'k', ?)";

    private interface Backup {
        Database restore() throws Exception;
    }

    private interface Tool {
        Backup backUp(Database database) throws Exception;
    }

    /** The ids come from a counter in the database, as a team's own may, and so are given out again after a restore. */
    private void publishAndSend(Database database, Map<Integer, Integer> payloadsById, Consumer<Store> then)
            throws Exception {
        try (var own = new Tables(database)) {
            Store opened = Store.open(own.pool(), true);
            new TreeMap<>(payloadsById).forEach((id, payload) -> own.update(PUBLISH, new UUID(0, id), "" + payload));
            try (Outbox outbox = LocalNode.of(own, Map.of(), () -> null, List.of("broker.url=" + brokerUrl()));
                    AutoCloseable ticks = LocalNode.tick(outbox)) {
                own.assertDrainedWithoutBlame();
            }
            then.accept(opened);
        }
    }

    private void check(Database database, Tool tool, BiConsumer<Store, String> readerIsTold) throws Exception {
        Receiver queue = receive("t");
        var token = new AtomicReference<String>();
        publishAndSend(database, Map.of(1, 1, 2, 2), first -> {
            token.set(first.tokens().create("reader", Scope.ALL, ANN));
            first.tokens().hasRead(first.tokens().holder(token.get()).orElseThrow(), 2, 2, false);
        });
        Backup backup = tool.backUp(database);
        // MariaDB and MySQL tell a table's age in seconds.
        Thread.sleep(1000);
        publishAndSend(
                database,
                Map.of(3, 3, 4, 4),
                lost -> assertThat(lost.log().head()).isEqualTo(4));

        publishAndSend(backup.restore(), Map.of(3, 5, 4, 6, 5, 7), restored -> {
            readerIsTold.accept(restored, token.get());
            assertThat(restored.log().read(Scope.ALL, 2, 10, 1000).events())
                    .extracting(row -> row.event().payload().text())
                    .containsExactly("5", "6", "7");
        });

        queue.expect(1, 2, 3, 4, 5, 6, 7);
    }

    private static void everyReaderIsTold(Store restored, String token) {
        assertThatThrownBy(() -> restored.log().read(Scope.ALL, 4, 10, 1000))
                .isInstanceOf(HistoryGone.class)
                .hasMessageContaining("restore");
        assertThat(restored.log().read(Scope.ALL, 2, 1, 1000).events().get(0).position())
                .isGreaterThan(4);
        assertThat(restored.audit()
                        .list(
                                new AuditEntry.Filter(null, "restore", null),
                                List.of(),
                                new Paging(null, 10),
                                Tenants.ALL)
                        .items())
                .hasSize(1);
    }

    @Test
    void aCopyOfAPostgresDatabase() throws Exception {
        check(
                Postgres.shared().newDatabase(),
                original -> {
                    String name = original.url().replaceFirst(".*/", "");
                    tables.update("CREATE DATABASE %1$s_copy TEMPLATE %1$s".formatted(name));
                    return () -> new Database(original.url() + "_copy", original.user(), original.password());
                },
                RestoreIT::everyReaderIsTold);
    }

    @Test
    void aDumpOfMariaDb() throws Exception {
        checkDump(MariaDb.shared());
    }

    @Test
    @Tag("x86")
    void aDumpOfMySql() throws Exception {
        checkDump(MySql.shared());
    }

    private void checkDump(DatabaseServer server) throws Exception {
        check(
                server.newDatabase(),
                original -> {
                    Database copy = server.newDatabase();
                    copyTables(original, copy);
                    return () -> copyTables(copy, original);
                },
                RestoreIT::everyReaderIsTold);
    }

    private static Database copyTables(Database from, Database to) {
        try (var source = new Tables(from);
                var target = new Tables(to)) {
            String schema = source.rows("SELECT DATABASE()").get(0);
            for (String table : source.rows("SHOW TABLES")) {
                String columns = String.join(
                        ", ",
                        source.rows(
                                "SELECT column_name FROM information_schema.columns WHERE table_schema = ? AND table_name = ? AND extra NOT LIKE '%STORED GENERATED%'",
                                schema, table));
                target.update("DROP TABLE IF EXISTS " + table);
                target.update("CREATE TABLE %1$s LIKE %2$s.%1$s".formatted(table, schema));
                target.update("INSERT INTO %1$s (%3$s) SELECT %3$s FROM %2$s.%1$s".formatted(table, schema, columns));
            }
        }
        return to;
    }

    @Test
    @Tag("slow")
    void aSnapshotOfPostgresFilesWhichOnlyATokenCanTell() throws Exception {
        Postgres server = closeLater(new Postgres());
        check(
                server.newDatabase(),
                original -> {
                    Path snapshot = server.snapshot();
                    return () -> {
                        server.goBackTo(snapshot);
                        return original;
                    };
                },
                (restored, token) -> {
                    Tokens.Holder holder = restored.tokens().holder(token).orElseThrow();
                    holder.requireTrusted(2);
                    assertThatThrownBy(() -> holder.requireTrusted(4)).isInstanceOf(HistoryGone.class);
                });
    }
}
