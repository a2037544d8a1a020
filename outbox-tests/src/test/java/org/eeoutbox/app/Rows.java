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
import java.util.stream.Stream;

/** Runs a statement, in a test or in its application. */
public final class Rows {
    private Rows() {}

    /** Returns each row as its columns joined by spaces. */
    public static List<String> of(Connection connection, String sql, Object... values) throws SQLException {
        // MariaDB has no type for a time with its zone.
        boolean inUtc = Stream.of(values).anyMatch(OffsetDateTime.class::isInstance)
                && connection.getMetaData().getDatabaseProductName().equals("MariaDB");
        try (PreparedStatement statement =
                connection.prepareStatement((inUtc ? "SET STATEMENT time_zone = '+00:00' FOR " : "") + sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(
                        i + 1,
                        inUtc && values[i] instanceof OffsetDateTime time
                                ? LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC)
                                : values[i]);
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
}
