package org.eeoutbox.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.OutboxException;

/** H2 runs inside one server, so there is no other node that could freeze. */
final class H2Dialect implements Dialect {
    @Override
    public String product() {
        return "H2";
    }

    @Override
    public Undo readCommitted(Connection connection) throws SQLException {
        int before = connection.getTransactionIsolation();
        if (before == Connection.TRANSACTION_READ_COMMITTED) {
            return Undo.NOTHING;
        }
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        return () -> connection.setTransactionIsolation(before);
    }

    @Override
    public void check(Sql sql) throws SQLException {
        String delayed = """
                SELECT 1 FROM information_schema.settings
                 WHERE setting_name = 'WRITE_DELAY' AND setting_value <> '0' AND DATABASE_PATH() IS NOT NULL""";
        if (sql.first(delayed, row -> true).isPresent()) {
            throw new OutboxException("This H2 database can lose commits when the server is killed;"
                    + " add ;WRITE_DELAY=0 to its JDBC URL");
        }
    }

    @Override
    public List<String> searchPath(Sql sql) throws SQLException {
        return sql.list("SELECT CURRENT_SCHEMA", row -> row.getString(1));
    }

    @Override
    public boolean hasTables(Sql sql, String schema) throws SQLException {
        return sql.number(
                        "SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = ? AND UPPER(table_name) = 'OUTBOX_HEAD'",
                        schema)
                > 0;
    }

    // A literal is one object in the whole JVM, whichever application's class loader has read it.
    @Override
    public Object schemaMonitor() {
        return "org.eeoutbox: migrating an H2 database";
    }

    @Override
    public Undo enterSchema(Sql sql) throws SQLException {
        String before = searchPath(sql).get(0);
        sql.verbatim("SET SCHEMA " + quote(sql.schema()));
        return () -> sql.verbatim("SET SCHEMA " + quote(before));
    }

    @Override
    public List<String> missingGrants(Sql sql, List<String> needed) {
        return List.of();
    }

    @Override
    public String connectionQuery() {
        return "SELECT CONCAT(DATABASE(), DATABASE_PATH(), '/', SESSION_ID())";
    }

    @Override
    public String logAfter(String column, String value, String position) {
        return "g.%1$s = %2$s AND g.%1$s = %2$s AND g.log_position > %3$s".formatted(column, value, position);
    }

    @Override
    public String keyBefore() {
        return "g.event_key = ? AND g.event_key = ? AND g.log_position < ?";
    }

    @Override
    public Optional<String> insertFromUpdate(String insert, String update) {
        return Optional.of(insert + " FROM FINAL TABLE (" + update + ")");
    }
}
