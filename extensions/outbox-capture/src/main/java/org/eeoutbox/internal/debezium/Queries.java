package org.eeoutbox.internal.debezium;

import static java.util.Objects.requireNonNullElse;

import io.debezium.jdbc.JdbcConnection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.tail.TailSettings;

/** A short-lived connection beside the engine's, made as the connector makes its own. */
record Queries(JdbcConnection connection) implements AutoCloseable {
    static Queries on(JdbcConnection connection, TailSettings settings) {
        try {
            connection.setAutoCommit(true);
            return new Queries(connection);
        } catch (SQLException e) {
            throw new OutboxException(
                    "It cannot log in to its database; check " + settings.key("url") + ", .user and .password", e);
        }
    }

    /** Each row has its columns as text, and an empty one for NULL. */
    List<List<String>> rows(String query, String... values) throws SQLException {
        try (PreparedStatement statement = connection.connection().prepareStatement(query)) {
            for (int index = 0; index < values.length; index++) {
                statement.setString(index + 1, values[index]);
            }
            var rows = new ArrayList<List<String>>();
            try (ResultSet found = statement.executeQuery()) {
                while (found.next()) {
                    var row = new ArrayList<String>();
                    for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                        row.add(requireNonNullElse(found.getString(column), ""));
                    }
                    rows.add(row);
                }
            }
            return rows;
        }
    }

    /** That of the first row and column; empty if there is no row. */
    String value(String query, String... values) throws SQLException {
        return rows(query, values).stream().map(row -> row.get(0)).findFirst().orElse("");
    }

    /** The schema and the name of a table as the database spells them. The query lists those that match in any case. */
    List<String> table(String query, String typed) throws SQLException {
        List<List<String>> found = rows(query, typed);
        return found.stream()
                .filter(name -> found.size() == 1 || String.join(".", name).equals(typed))
                .findAny()
                .orElseThrow(() ->
                        new OutboxException("The database has no table " + typed + " that the capture's user can see"));
    }

    /** A pattern for the connector's list of tables. */
    static String only(List<String> table) {
        return String.join(".", table).replaceAll("[.$]", "\\\\$0");
    }

    @Override
    public void close() throws SQLException {
        // The connector's own way to close starts a thread, and logs three lines.
        connection.connection().close();
    }
}
