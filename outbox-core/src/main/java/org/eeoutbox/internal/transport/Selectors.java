package org.eeoutbox.internal.transport;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.node.Clock;
import org.jspecify.annotations.Nullable;

/** The selectors that each queue's consumers have been seen with. None is forgotten, since its consumer may come back. */
public final class Selectors {
    private static final int MAX_SELECTORS = 32;
    private static final int MAX_LENGTH = 4000;

    /** Long enough for one round of looks at the destinations. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    private final Database database;
    private volatile @Nullable Read last;

    private record Read(String transport, Map<String, List<String>> byDestination, long at) {}

    public Selectors(Database database) {
        this.database = database;
    }

    /** Adds those that are new, and returns all. One that loses its slot to another node's is added the next time. */
    public List<String> learn(String transport, String destination, Set<String> seen) {
        List<String> stored = stored(transport).getOrDefault(destination, List.of());
        List<String> news = seen.stream()
                .filter(selector -> selector.length() <= MAX_LENGTH && !stored.contains(selector))
                .sorted()
                .toList();
        if (news.isEmpty() || stored.size() >= MAX_SELECTORS) {
            return stored;
        }
        last = null;
        return database.autoCommit(sql -> {
            List<String> known = all(sql, transport, destination);
            int slot = known.size();
            for (String selector : news) {
                if (slot < MAX_SELECTORS && !known.contains(selector)) {
                    String add =
                            "INSERT INTO outbox_selector (transport, destination, slot, selector) VALUES (?, ?, ?, ?)";
                    database.dialect().insertIfAbsent(sql, add, transport, destination, slot++, selector);
                }
            }
            return slot == known.size() ? known : all(sql, transport, destination);
        });
    }

    private Map<String, List<String>> stored(String transport) {
        Read read = last;
        if (read == null || !read.transport().equals(transport) || Clock.SYSTEM.hasPassed(FRESH_FOR, read.at())) {
            long start = Clock.SYSTEM.nanos();
            read = new Read(transport, database.autoCommit(sql -> byDestination(sql, transport)), start);
            last = read;
        }
        return read.byDestination();
    }

    private static Map<String, List<String>> byDestination(Sql sql, String transport) throws SQLException {
        var all = new HashMap<String, List<String>>();
        sql.each(
                "SELECT destination, selector FROM outbox_selector WHERE transport = ? ORDER BY destination, slot",
                row -> all.computeIfAbsent(row.getString(1), name -> new ArrayList<>())
                        .add(row.getString(2)),
                transport);
        return all;
    }

    private static List<String> all(Sql sql, String transport, String destination) throws SQLException {
        return byDestination(sql, transport).getOrDefault(destination, List.of());
    }
}
