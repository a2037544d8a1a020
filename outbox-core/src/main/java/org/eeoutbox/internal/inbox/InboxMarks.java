package org.eeoutbox.internal.inbox;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.rules.EventRules;

/** The inbox's table. */
public final class InboxMarks {
    private static final String MARK = "INSERT INTO outbox_inbox (consumer, event_id) VALUES (?, ?)";

    /** MariaDB turns a list of a thousand into a join, which may scan. */
    private static final int AT_ONCE = 500;

    // A repeat or a correction of an earlier event has its mark too, and says nothing about the order.
    // The mark expires if retention has removed that earlier one.
    private static final String LAST_APPLIED = """
            SELECT event_key, MAX(log_position) FROM (SELECT g.log_position, g.event_key, g.event_id, g.replaces FROM outbox_log%s) n
             WHERE event_key IS NOT NULL AND replaces IS NULL
               AND CASE WHEN (SELECT 1 FROM outbox_inbox i WHERE i.event_id = CAST(n.event_id AS VARCHAR) AND i.consumer = ?
                              AND i.expires_at IS NULL) = 1
                        THEN (SELECT MIN(f.log_position + 0) FROM outbox_log f WHERE f.event_id = n.event_id) END = log_position
             GROUP BY event_key""";

    private final Database database;
    private final Consumer<String> onDuplicate;

    /** The listener gets the consumer's name for each delivery that is skipped. */
    public InboxMarks(Database database, Consumer<String> onDuplicate) {
        this.database = database;
        this.onDuplicate = onDuplicate;
    }

    /** Marks an event as applied, in the caller's transaction. Returns false if it already is. */
    public boolean mark(String consumer, String eventId) {
        EventRules.checkInboxKey(consumer, eventId);
        boolean first = database.joined(sql -> database.dialect().insertIfAbsent(sql, MARK, consumer, eventId));
        if (!first) {
            onDuplicate.accept(consumer);
        }
        return first;
    }

    /** Returns those of the events that a consumer has applied. Call it outside any transaction. */
    public Set<UUID> marked(String consumer, List<UUID> events) {
        var marked = new HashSet<UUID>();
        for (int from = 0; from < events.size(); from += AT_ONCE) {
            List<String> some = events.subList(from, Math.min(events.size(), from + AT_ONCE)).stream()
                    .map(UUID::toString)
                    .toList();
            marked.addAll(database.autoCommit(sql -> database.dialect()
                    .listGuarded(
                            sql,
                            "SELECT event_id FROM outbox_inbox WHERE event_id = ANY (?) AND consumer = ?",
                            row -> UUID.fromString(row.getString(1)),
                            Sql.texts(some),
                            consumer)));
        }
        return marked;
    }

    /** By key, the last position that a consumer has applied among a topic's next events. Call it outside any transaction. */
    public Map<String, Long> lastApplied(String consumer, String topic, long after, int events) {
        String query = LAST_APPLIED.formatted(database.dialect().nextOfTopic());
        return database.transaction(
                sql -> sql.map(query, row -> row.getLong(2), topic, topic, after, events, consumer));
    }

    /** Throws if the effect has caught an error after which the database would roll back at the commit, and not say so. */
    public void requireCommittable() {
        if (database.dialect().rollsBackSilently()) {
            database.joined(sql -> sql.number("SELECT 1"));
        }
    }
}
