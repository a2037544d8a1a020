package org.eeoutbox.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.eeoutbox.app.Rows;
import org.eeoutbox.launcher.Database;
import org.eeoutbox.testing.DatabaseServer;
import org.eeoutbox.testing.Postgres;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Tables;

/** A table as Quarkus's extension writes it, which deletes each row in the transaction that inserts it. */
final class TableOrigin implements TailedOrigin {
    static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    final Database database;
    final Tables tables;
    final String table;
    private final boolean postgres;
    private final String name;
    private final int port;
    private final String type = Scratch.name("Order");
    private boolean onlyTheTable;

    TableOrigin(DatabaseServer server) {
        database = server.newDatabase();
        tables = new Tables(database);
        postgres = server instanceof Postgres;
        port = server.port();
        name = database.url().replaceFirst(".*/", "");
        table = (postgres ? "public" : name) + ".outboxevent";
        tables.update("""
                CREATE TABLE outboxevent (id VARCHAR(255) PRIMARY KEY, aggregatetype VARCHAR(255), aggregateid VARCHAR(1000), type VARCHAR(255) NOT NULL,
                    timestamp %s NOT NULL DEFAULT CURRENT_TIMESTAMP, payload %s, tracingspancontext VARCHAR(256), region VARCHAR(20), attempt INT DEFAULT 7) %s""".formatted(
                        postgres ? "TIMESTAMP" : "DATETIME(6)",
                        postgres ? "TEXT" : "LONGTEXT",
                        postgres ? "" : "CHARACTER SET utf8mb4"));
    }

    @Override
    public String aggregateType() {
        return type;
    }

    @Override
    public Map<String, String> settings() {
        return onlyTheTable
                ? Map.of("from", "debezium:" + table)
                : Map.of(
                        "from",
                        "debezium:" + table,
                        "url",
                        database.url(),
                        "user",
                        database.user(),
                        "password",
                        database.password());
    }

    void nameOnlyTheTable() {
        onlyTheTable = true;
    }

    @Override
    public void write(int from, int to) throws SQLException {
        write(from, to, 0);
    }

    /** Pads each payload with spaces to at least this size. */
    void write(int from, int to, int size) throws SQLException {
        String insert =
                "INSERT INTO outboxevent (id, aggregatetype, aggregateid, type, payload) SELECT %s, '%s', n %% 100, 'OrderPlaced', CONCAT(n, REPEAT(' ', GREATEST(0, %s - LENGTH(CONCAT(n))))) FROM %s ORDER BY n";
        try (Connection open = tables.begin(
                insert.formatted(postgres ? "gen_random_uuid()" : "UUID()", type, size, tables.numbers(from, to)))) {
            Rows.of(open, "DELETE FROM outboxevent");
            open.commit();
        }
    }

    @Override
    public Open begin(String id, String aggregateType, String key, String payload) throws SQLException {
        Connection open = tables.begin("SELECT 1");
        Rows.of(
                open,
                "INSERT INTO outboxevent (id, aggregatetype, aggregateid, type, payload) VALUES (?, ?, ?, 'OrderPlaced', ?)",
                id,
                aggregateType,
                key,
                payload);
        Rows.of(open, "DELETE FROM outboxevent WHERE id = ?", id);
        return commit -> {
            try (open) {
                if (commit) {
                    open.commit();
                } else {
                    open.rollback();
                }
            }
        };
    }

    @Override
    public void dropHistory() {
        if (postgres) {
            dropSlots();
            return;
        }
        tables.update("FLUSH BINARY LOGS");
        String newest = tables.rows("SHOW MASTER STATUS").get(0).split(" ")[0];
        eventually(() -> {
            tables.update("PURGE BINARY LOGS TO '" + newest + "'");
            assertThat(tables.rows("SHOW BINARY LOGS")).hasSize(1);
        });
    }

    private void dropSlots() {
        eventually(() -> assertThat(tables.rows(
                        "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND active"))
                .isEmpty());
        tables.rows(
                "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()");
    }

    @Override
    public Map<String, String> connector() {
        var config = new HashMap<>(Map.of(
                "database.hostname",
                "127.0.0.1",
                "database.port",
                "" + port,
                "database.user",
                database.user(),
                "database.password",
                database.password(),
                "table.include.list",
                table,
                "transforms.outbox.type",
                "io.debezium.transforms.outbox.EventRouter"));
        config.putAll(
                postgres
                        ? Map.of(
                                "connector.class",
                                "io.debezium.connector.postgresql.PostgresConnector",
                                "database.dbname",
                                name,
                                "plugin.name",
                                "pgoutput",
                                "slot.name",
                                "theirs_" + name)
                        : Map.of(
                                "connector.class",
                                "io.debezium.connector.mariadb.MariaDbConnector",
                                "database.server.id",
                                "77",
                                "database.timezone",
                                "disable",
                                "include.schema.changes",
                                "false",
                                "database.include.list",
                                name,
                                "schema.history.internal.store.only.captured.tables.ddl",
                                "true",
                                "schema.history.internal",
                                "io.debezium.relational.history.MemorySchemaHistory"));
        return config;
    }

    @Override
    public void close() {
        if (postgres) {
            dropSlots();
        }
        tables.close();
    }
}
