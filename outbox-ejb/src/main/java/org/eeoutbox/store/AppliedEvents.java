package org.eeoutbox.store;
/** The inbox's table. */
public final class AppliedEvents {
    private final Database database;

    AppliedEvents(Database database) {
        this.database = database;
    }

    /** Marks an event as applied, in the caller's transaction. Returns false if it already is. */
    public boolean mark(String consumer, String eventId) {
        return database.joined(sql -> database.dialect()
                .insertIfAbsent(sql, "INSERT INTO outbox_inbox (consumer, event_id) VALUES (?, ?)", consumer, eventId));
    }
}
