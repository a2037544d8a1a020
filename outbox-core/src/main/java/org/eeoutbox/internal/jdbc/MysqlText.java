package org.eeoutbox.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.eeoutbox.OutboxException;

/** MariaDB and MySQL put a question mark in place of a character that a connection or a column cannot hold. */
final class MysqlText {
    private static final String SAMPLE = "é支😀";

    private MysqlText() {}

    static void check(Sql sql) throws SQLException {
        String sent = HexFormat.of().withUpperCase().formatHex(SAMPLE.getBytes(UTF_8));
        List<Boolean> intact = sql.list(
                "SELECT HEX(CONVERT(? USING utf8mb4)), CONVERT(UNHEX(?) USING utf8mb4)",
                row -> sent.equals(row.getString(1)) && SAMPLE.equals(row.getString(2)),
                SAMPLE,
                sent);
        if (!intact.get(0)) {
            throw new OutboxException(
                    "The data source's connections cannot carry every key and payload; make their character set utf8mb4,"
                            + " for instance by removing characterEncoding from the JDBC URL, or SET NAMES from the pool");
        }
        List<String> narrow = sql.list("""
                SELECT CONCAT(table_name, '.', column_name, ' is ', character_set_name) FROM information_schema.columns
                 WHERE table_schema = ? AND table_name IN ('outbox_pending', 'outbox_log', 'outbox_held', 'outbox_inbox')
                   AND character_set_name <> 'utf8mb4' AND column_name <> 'event_id' LIMIT 1""", row -> row.getString(1), sql.schema());
        if (!narrow.isEmpty()) {
            throw new OutboxException(
                    "The column " + narrow.get(0)
                            + ", which cannot hold every key and payload; give the outbox's tables utf8mb4 again, as its scripts do");
        }
    }
}
