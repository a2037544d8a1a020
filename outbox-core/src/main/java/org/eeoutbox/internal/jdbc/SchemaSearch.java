package org.eeoutbox.internal.jdbc;

import java.sql.SQLException;
import java.util.List;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.rules.Text;

/** Decides once, at start, which schema holds the outbox. Every later statement names it. */
final class SchemaSearch {
    private SchemaSearch() {}

    /** The first schema in the connection's sight that has the tables, or else the one in which it would create them. */
    static String find(Sql sql, Dialect dialect) throws SQLException {
        List<String> schemas = dialect.searchPath(sql);
        for (String schema : schemas) {
            if (dialect.hasTables(sql, schema)) {
                return schema;
            }
        }
        return schemas.stream()
                .findFirst()
                .orElseThrow(
                        () -> new OutboxException(
                                "The data source's connections have no default schema; name the outbox's in outbox.schema.name"));
    }

    /** The schema of this name, as the database spells it. It is never created, since a typo would start a second outbox. */
    static String named(Sql sql, String name) throws SQLException {
        List<String> alike = sql.list(
                "SELECT schema_name FROM information_schema.schemata WHERE LOWER(schema_name) = LOWER(?)",
                row -> row.getString(1),
                name);
        if (alike.size() == 1 || alike.contains(name)) {
            return alike.size() == 1 ? alike.get(0) : name;
        }
        throw new OutboxException("outbox.schema.name is " + Text.quote(name)
                + (alike.isEmpty()
                        ? ", but this database role sees no such schema; create it, or grant its use"
                        : ", which could mean any of " + alike + "; write it in its own letter case"));
    }
}
