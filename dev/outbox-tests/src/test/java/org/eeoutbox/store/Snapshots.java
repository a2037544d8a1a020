package org.eeoutbox.store;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eeoutbox.testing.Tables;

/** Reads a schema and its rows in forms that can be compared. */
final class Snapshots {
    private Snapshots() {}

    /** Each table's columns, by its name. */
    static Map<String, List<String>> columns(Tables of) throws SQLException {
        var columns = new TreeMap<String, List<String>>();
        try (Connection connection = of.pool().getConnection()) {
            for (String row : of.rows(
                    "SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = ? ORDER BY 1, 2",
                    connection.getSchema() == null ? connection.getCatalog() : connection.getSchema())) {
                String[] names = row.toLowerCase(Locale.ROOT).split(" ");
                columns.computeIfAbsent(names[0], table -> new ArrayList<>()).add(names[1]);
            }
        }
        return columns;
    }

    /** The indexes that the scripts name, each with its columns. */
    static List<String> indexes(Tables of) throws SQLException {
        var indexes = new ArrayList<String>();
        try (Connection connection = of.pool().getConnection()) {
            boolean upperCase = connection.getMetaData().storesUpperCaseIdentifiers();
            for (String table : List.of("outbox_lane", "outbox_held", "outbox_attempt", "outbox_offer")) {
                String name = upperCase ? table.toUpperCase(Locale.ROOT) : table;
                try (ResultSet row =
                        connection.getMetaData().getIndexInfo(connection.getCatalog(), null, name, false, true)) {
                    while (row.next()) {
                        indexes.add((row.getString("index_name") + " " + row.getString("column_name"))
                                .toLowerCase(Locale.ROOT));
                    }
                }
            }
        }
        indexes.removeIf(index -> !index.startsWith("outbox_"));
        return indexes;
    }

    /** These columns of these tables. */
    static Map<String, List<String>> rows(Tables of, Map<String, List<String>> columns) {
        var rows = new TreeMap<String, List<String>>();
        columns.forEach((table, names) -> rows.put(
                table,
                of.rows("SELECT " + String.join(", ", names) + " FROM " + table).stream()
                        .sorted()
                        .toList()));
        return rows;
    }

    /** The columns of an old schema whose values a migration must leave as they are, in the same tables. */
    static Map<String, List<String>> lastingColumns(Tables of) throws SQLException {
        Map<String, List<String>> columns = columns(of);
        Stream.of("head", "lane", "resend", "purged", "queue").forEach(table -> columns.remove("outbox_" + table));
        Stream.of("held", "passed", "resolved", "attempt")
                .forEach(table -> columns.get("outbox_" + table).removeAll(List.of("topic", "target")));
        return columns;
    }
}
