package org.eeoutbox.internal.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * One node's right to a row, until a time on the database's clock. Each write under it is conditional on its token, so a node
 * that has overslept changes nothing.
 *
 * @param table has a column {@code token}
 * @param until the column that says when the row is free again
 */
public record Lease(String table, String until) {
    /** A condition for the rows that can be taken. */
    public String isFree() {
        return "(%1$s IS NULL OR %1$s <= CURRENT_TIMESTAMP)".formatted(until);
    }

    /** Returns the token, or nothing if no free row meets the condition. It sets the other columns too. */
    public Optional<UUID> take(Sql sql, Where row, Duration length, Map<String, Object> others) throws SQLException {
        UUID token = UUID.randomUUID();
        var update = new StringBuilder("UPDATE " + table + " SET token = ?, " + until + " = " + Sql.LATER);
        var values = new ArrayList<Object>(List.of(token, length.toMillis()));
        others.forEach((column, value) -> {
            update.append(", ").append(column).append(" = ?");
            values.add(value);
        });
        values.addAll(List.of(row.values()));
        int taken = sql.update(update + " WHERE " + row + " AND " + isFree(), values.toArray());
        return taken == 1 ? Optional.of(token) : Optional.empty();
    }

    /** Returns false if another node has taken the row. */
    public boolean renew(Sql sql, UUID token, Duration length) throws SQLException {
        String update = "UPDATE " + table + " SET " + until + " = " + Sql.LATER + " WHERE token = ?";
        return sql.update(update, length.toMillis(), token) == 1;
    }

    /** Returns false if another node has taken the row. */
    public boolean release(Sql sql, Where row, UUID token) throws SQLException {
        String update = "UPDATE " + table + " SET token = NULL, " + until + " = CURRENT_TIMESTAMP WHERE " + row;
        return sql.update(update + " AND token = ?", row.values(token)) == 1;
    }
}
