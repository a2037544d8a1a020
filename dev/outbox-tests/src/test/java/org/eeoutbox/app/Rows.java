package org.eeoutbox.app;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Runs a statement, in a test or in its application. */
public final class Rows {
    private Rows() {}

    /** Returns each row as its columns joined by spaces. */
    public static List<String> of(Connection connection, String sql, Object... values) throws SQLException {
        // MariaDB and MySQL have no type for a time with its zone.
        if (Stream.of(values).anyMatch(OffsetDateTime.class::isInstance) && isMySql(connection)) {
            of(connection, "SET time_zone = '+00:00'");
            List<String> rows =
                    of(connection, sql, Stream.of(values).map(Rows::inUtc).toArray());
            of(connection, "SET time_zone = DEFAULT");
            return rows;
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(
                        i + 1, values[i] instanceof UUID id && isMySql(connection) ? id.toString() : values[i]);
            }
            var rows = new ArrayList<String>();
            ResultSet result = statement.execute() ? statement.getResultSet() : null;
            while (result != null && result.next()) {
                var columns = new ArrayList<String>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    columns.add(result.getString(i));
                }
                rows.add(String.join(" ", columns));
            }
            return rows;
        }
    }

    /** The statement that has a connection look for tables where the outbox has none, and the one that undoes it. */
    public static String[] turnAwayAndBack(Connection connection) throws SQLException {
        return switch (connection.getMetaData().getDatabaseProductName()) {
            case "PostgreSQL" -> new String[] {"SET search_path = information_schema", "RESET search_path"};
            case "H2" -> new String[] {"SET SCHEMA information_schema", "SET SCHEMA public"};
            default -> new String[] {"USE information_schema", "USE " + connection.getCatalog()};
        };
    }

    private static boolean isMySql(Connection connection) throws SQLException {
        return connection.getMetaData().getDatabaseProductName().matches("MariaDB|MySQL");
    }

    private static Object inUtc(Object value) {
        return value instanceof OffsetDateTime time ? LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC) : value;
    }
}
