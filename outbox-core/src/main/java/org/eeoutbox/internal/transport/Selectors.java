package org.eeoutbox.internal.transport;

import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;

/** The selectors that each queue's consumers have been seen with. None is forgotten, since its consumer may come back. */
public final class Selectors {
    private static final int MAX_SELECTORS = 32;
    private static final int MAX_LENGTH = 4000;

    private final Database database;

    public Selectors(Database database) {
        this.database = database;
    }

    /** Adds those that are new, and returns all. One that loses its slot to another node's is added the next time. */
    public List<String> learn(String transport, String destination, Set<String> seen) {
        return database.autoCommit(sql -> {
            List<String> known = all(sql, transport, destination);
            int slot = known.size();
            for (String selector : new TreeSet<>(seen)) {
                if (slot < MAX_SELECTORS && selector.length() <= MAX_LENGTH && !known.contains(selector)) {
                    String add =
                            "INSERT INTO outbox_selector (transport, destination, slot, selector) VALUES (?, ?, ?, ?)";
                    database.dialect().insertIfAbsent(sql, add, transport, destination, slot++, selector);
                }
            }
            return slot == known.size() ? known : all(sql, transport, destination);
        });
    }

    private static List<String> all(Sql sql, String transport, String destination) throws SQLException {
        return sql.list(
                "SELECT selector FROM outbox_selector WHERE transport = ? AND destination = ? ORDER BY slot",
                row -> row.getString(1),
                transport,
                destination);
    }
}
