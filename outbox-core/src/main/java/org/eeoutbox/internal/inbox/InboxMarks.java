package org.eeoutbox.internal.inbox;

import java.util.function.Consumer;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.rules.EventRules;

/** The inbox's table. */
public final class InboxMarks {
    private static final String MARK = "INSERT INTO outbox_inbox (consumer, event_id) VALUES (?, ?)";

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

    /** Throws if the effect has caught an error after which the database would roll back at the commit, and not say so. */
    public void requireCommittable() {
        if (database.dialect().rollsBackSilently()) {
            database.joined(sql -> sql.number("SELECT 1"));
        }
    }
}
