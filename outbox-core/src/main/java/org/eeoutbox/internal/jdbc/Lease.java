package org.eeoutbox.internal.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One node's right to a row, until a time on the database's clock. Each write under it is conditional on its token, so a node
 * that has overslept changes nothing.
 *
 * @param table has the columns {@code token} and {@code lease_until}
 */
public record Lease(String table) {
    /** A condition for the rows that can be taken. */
    public static final String FREE = "(lease_until IS NULL OR lease_until <= CURRENT_TIMESTAMP)";

    /** Gives a row to a token for a time or, with neither, frees it. */
    public static Assignments heldBy(@Nullable UUID token, @Nullable Duration length) {
        return new Assignments()
                .set(
                        "token = CAST(? AS UUID), lease_until = " + Sql.LATER,
                        token,
                        length == null ? null : length.toMillis());
    }

    /** Returns false if no free row meets the condition. The changes start with {@link #heldBy}. */
    public boolean take(Sql sql, Where row, Assignments changes) throws SQLException {
        return sql.update(statement(changes, row.and(FREE)), changes.values(row)) == 1;
    }

    /** Returns false, and changes nothing, if another node has taken the row. */
    public boolean write(Sql sql, Where row, UUID token, Assignments changes) throws SQLException {
        return write(sql, row, token, changes, update -> update);
    }

    /** The same within a larger statement, which counts one row if the update does. */
    public boolean write(Sql sql, Where row, UUID token, Assignments changes, UnaryOperator<String> larger)
            throws SQLException {
        return sql.update(larger.apply(statement(changes, row.and("token = ?", token))), changes.values(row)) == 1;
    }

    public boolean release(Sql sql, Where row, UUID token) throws SQLException {
        return write(sql, row, token, heldBy(null, Duration.ZERO));
    }

    private String statement(Assignments changes, Where row) {
        return "UPDATE " + table + " SET " + changes + " WHERE " + row;
    }
}
