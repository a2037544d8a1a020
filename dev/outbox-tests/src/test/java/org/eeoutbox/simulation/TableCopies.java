package org.eeoutbox.simulation;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Copies of the outbox's tables: as they were made, and as a backup has them. No transaction may be open. */
final class TableCopies {
    private final Session session;

    /** The columns that can be written, by table. */
    private final Map<String, String> tables = new TreeMap<>();

    TableCopies(Session session) throws SQLException {
        this.session = session;
        boolean mySql = session.connection.getMetaData().getURL().startsWith("jdbc:mysql:");
        try (ResultSet column = session.connection
                .getMetaData()
                .getColumns(session.connection.getCatalog(), null, session.h2 ? "OUTBOX%" : "outbox%", "%")) {
            while (column.next()) {
                // MySQL's driver also calls a column generated if its default is an expression.
                if (!"YES".equals(column.getString("IS_GENERATEDCOLUMN"))
                        || (mySql && column.getString("COLUMN_DEF") != null)) {
                    tables.merge(
                            column.getString("TABLE_NAME").toLowerCase(Locale.ROOT),
                            column.getString("COLUMN_NAME"),
                            (some, more) -> some + ", " + more);
                }
            }
        }
        tables.forEach((table, columns) -> Stream.of("empty_", "backup_")
                .forEach(copy ->
                        session.run("CREATE TABLE %s%s AS SELECT %s FROM %2$s".formatted(copy, table, columns))));
    }

    void empty() {
        load("empty_");
        if (session.h2) {
            session.run("TRUNCATE TABLE outbox_pending RESTART IDENTITY");
        }
    }

    void backUp() {
        copy("", "backup_");
    }

    void restore() {
        load("backup_");
    }

    /** The lanes' ids go back too, as in a real restore, and so that no run depends on the runs before it. */
    private void load(String from) {
        copy(from, "");
        String next =
                session.run("SELECT COALESCE(MAX(id), 0) + 1 FROM outbox_lane").get(0);
        session.run(
                session.h2 || session.postgres
                        ? "ALTER TABLE outbox_lane ALTER COLUMN id RESTART WITH " + next
                        : "ALTER TABLE outbox_lane AUTO_INCREMENT = " + next);
    }

    private void copy(String from, String to) {
        String overriding = (session.h2 || session.postgres) && to.isEmpty() ? "OVERRIDING SYSTEM VALUE" : "";
        tables.forEach((table, columns) -> {
            session.run("DELETE FROM " + to + table);
            session.run("INSERT INTO %1$s (%2$s) %3$s SELECT %2$s FROM %4$s"
                    .formatted(to + table, columns, overriding, from + table));
        });
    }
}
