package org.eeoutbox.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;

/** Tells whether something else writes on the outbox's connection. Call it in a JTA transaction that will be rolled back. */
public final class ConnectionSharing {
    private final Database database;

    /** What becomes of another data source in a transaction that has used the outbox's. */
    public enum Sharing {
        SAME_CONNECTION,
        /** The server lets it join with a connection of its own. */
        SECOND_CONNECTION,
        /** The server keeps the two apart, or the other is not available. */
        REFUSED
    }

    public ConnectionSharing(Database database) {
        this.database = database;
    }

    /** Whether a function that runs a query for one text does so on the transaction's connection. */
    public boolean isShared(UnaryOperator<String> runQuery) {
        String query = database.dialect().connectionQuery();
        // Ours stays open meanwhile, or a pool that knows no transactions could hand it out again.
        return database.joined(sql -> identify(sql).equals(runQuery.apply(query)));
    }

    public Sharing sharing(DataSource other) {
        return database.joined(sql -> {
            String ours = identify(sql);
            try (Connection connection = other.getConnection()) {
                // Liberty enlists a connection only now.
                connection.createStatement().close();
                return is(connection, ours) ? Sharing.SAME_CONNECTION : Sharing.SECOND_CONNECTION;
            } catch (SQLException | RuntimeException e) {
                return Sharing.REFUSED;
            }
        });
    }

    private boolean is(Connection connection, String identity) {
        try {
            return identify(new Sql(connection, database.dialect(), "", false)).equals(identity);
        } catch (SQLException anotherKindOfDatabase) {
            return false;
        }
    }

    private String identify(Sql sql) throws SQLException {
        return sql.first(database.dialect().connectionQuery(), row -> row.getString(1))
                .orElseThrow();
    }
}
