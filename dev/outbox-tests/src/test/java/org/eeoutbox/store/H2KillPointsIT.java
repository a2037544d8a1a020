package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.junit.jupiter.api.Test;

/** Opens the file as it stood after each write, which is every state that a kill can leave. */
class H2KillPointsIT {
    private static final List<Write> WRITES = Collections.synchronizedList(new ArrayList<>());

    private static final String COUNTS = """
            SELECT SUM(n) FROM account
            UNION ALL SELECT (SELECT COUNT(payload) FROM outbox_pending) + (SELECT COUNT(payload) FROM outbox_log)
            UNION ALL SELECT (SELECT COUNT(payload) FROM outbox_pending) + last_position FROM outbox_head
            UNION ALL SELECT (SELECT COUNT(*) FROM outbox_pending WHERE wait_until IS NULL)
                           + (SELECT COUNT(*) FROM outbox_log WHERE topic = 't')""";

    private record Write(long position, ByteBuffer bytes) {}

    @Test
    void atomicWhereverTheProcessIsKilled() throws Exception {
        FilePath.register(new Recorded());
        Path folder = Scratch.folder("h2");
        String url = H2StoreIT.database().url().replace("file:", "recorded:");
        int first;
        List<Write> writes;
        try (var tables = new Tables(new Database(url, "sa", "sa"))) {
            Store store = Store.open(tables.pool(), true);
            tables.update("CREATE TABLE account AS SELECT x AS id, 0 AS n FROM SYSTEM_RANGE(0, 7)");
            first = WRITES.size();
            var writers = CompletableFuture.allOf(IntStream.range(0, 8)
                    .mapToObj(id -> CompletableFuture.runAsync(() -> pay(tables, id), task -> new Thread(task).start()))
                    .toArray(CompletableFuture[]::new));
            while (!writers.isDone()) {
                store.move(5, 1 << 20);
            }
            writers.join();
            writes = List.copyOf(WRITES);
        }

        assertThat(writes.size() - first).isGreaterThan(100);
        Path replayed = folder.resolve("replayed");
        try (var file = FileChannel.open(replayed, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (int i = 0; i < writes.size(); i++) {
                file.write(writes.get(i).bytes(), writes.get(i).position());
                if (i >= first) {
                    Files.copy(replayed, folder.resolve("killed.mv.db"), StandardCopyOption.REPLACE_EXISTING);
                    try (Connection opened = DriverManager.getConnection(
                            "jdbc:h2:" + folder.resolve("killed") + ";MAX_COMPACT_TIME=0", "sa", "sa")) {
                        List<String> counts = Rows.of(opened, COUNTS);
                        assertThat(counts).as("after write %d", i).containsOnly(counts.get(0));
                    }
                }
            }
        }
    }

    @Test
    void aBatchWaitsForALockedRowAndChangesEachRowOnce() throws Exception {
        try (var tables = new Tables(H2StoreIT.database())) {
            tables.update("CREATE TABLE account AS SELECT x AS id, 0 AS n FROM SYSTEM_RANGE(0, 2)");
            try (Connection holder = tables.begin("UPDATE account SET n = 10 WHERE id = 1");
                    Connection waiter = tables.pool().getConnection();
                    PreparedStatement batch = waiter.prepareStatement("UPDATE account SET n = n + 1 WHERE id = ?")) {
                for (int id = 0; id < 3; id++) {
                    batch.setInt(1, id);
                    batch.addBatch();
                }
                var counts = new FutureTask<>(batch::executeBatch);
                new Thread(counts).start();
                eventually(() -> assertThat(tables.rows("SELECT n FROM account ORDER BY id"))
                        .containsExactly("1", "0", "0"));
                holder.commit();
                assertThat(counts.get()).containsExactly(1, 1, 1);
            }
            assertThat(tables.rows("SELECT n FROM account ORDER BY id")).containsExactly("1", "11", "1");
        }
    }

    @Test
    void aWriterThatWaitsForATransactionWithAFailedStatementLetsItCommit() throws Exception {
        try (var tables = new Tables(H2StoreIT.database())) {
            tables.update("CREATE TABLE counter (id INTEGER PRIMARY KEY, n INTEGER)");
            tables.update("INSERT INTO counter VALUES (1, 0)");
            Connection holder = tables.begin("UPDATE counter SET n = n + 1");
            assertThatThrownBy(() -> Rows.of(holder, "INSERT INTO counter VALUES (1, 0)"))
                    .hasMessageContaining("23505");
            var waiter = CompletableFuture.runAsync(
                    () -> tables.update("UPDATE counter SET n = n + 10"), task -> new Thread(task).start());
            steadily(Duration.ofMillis(300), () -> assertThat(waiter).isNotDone());
            assertTimeoutPreemptively(Duration.ofSeconds(20), holder::commit);
            holder.close();
            waiter.join();
            assertThat(tables.number("SELECT n FROM counter")).isEqualTo(11);
        }
    }

    private static void pay(Tables tables, int id) {
        for (int i = 0; i < 80; i++) {
            try (Connection connection = tables.begin("UPDATE account SET n = n + 1 WHERE id = " + id)) {
                Rows.of(connection, "INSERT INTO outbox_pending (topic, event_type, payload) VALUES ('t', 'T', '1')");
                connection.commit();
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    public static final class Recorded extends FilePathWrapper {
        @Override
        public String getScheme() {
            return "recorded";
        }

        @Override
        public FileChannel open(String mode) throws IOException {
            FileChannel file = getBase().open(mode);
            return new FileBaseDefault() {
                @Override
                public int read(ByteBuffer into, long position) throws IOException {
                    return file.read(into, position);
                }

                @Override
                public int write(ByteBuffer bytes, long position) throws IOException {
                    WRITES.add(new Write(
                            position,
                            ByteBuffer.allocate(bytes.remaining())
                                    .put(bytes.duplicate())
                                    .flip()));
                    return file.write(bytes, position);
                }

                @Override
                public long size() throws IOException {
                    return file.size();
                }

                @Override
                protected void implTruncate(long size) throws IOException {
                    file.truncate(size);
                }

                @Override
                public FileLock tryLock(long position, long size, boolean shared) throws IOException {
                    return file.tryLock(position, size, shared);
                }

                @Override
                protected void implCloseChannel() throws IOException {
                    file.close();
                }
            };
        }
    }
}
