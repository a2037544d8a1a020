package org.eeoutbox.internal.ejb.publish;

import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.publish.PendingEvent;

/**
 * One transaction's events, written after the application's own writes.
 *
 * <p>The database draws an event's {@code seq} at its insert. If that is while the application holds its row locks, two
 * transactions on one row get their numbers in commit order, even when each published before it updated.
 */
final class TransactionEvents implements Synchronization {
    private final EventWriter writer;
    private final Runnable onCommit;
    private final Map<String, PendingEvent> unwritten = new LinkedHashMap<>();
    private boolean completing;

    private TransactionEvents(EventWriter writer, Runnable onCommit) {
        this.writer = writer;
        this.onCommit = onCommit;
    }

    /** Returns the current transaction's events. Each owner has its own, since applications can share a transaction. */
    static TransactionEvents of(
            TransactionSynchronizationRegistry transaction, Object owner, EventWriter writer, Runnable onCommit) {
        if (transaction.getResource(owner) instanceof TransactionEvents known) {
            return known;
        }
        var events = new TransactionEvents(writer, onCommit);
        // Providers flush from synchronizations, which run in the order of registration. One that is registered while
        // they run comes after them all.
        transaction.registerInterposedSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {
                transaction.registerInterposedSynchronization(events);
            }

            @Override
            public void afterCompletion(int status) {}
        });
        transaction.putResource(owner, events);
        return events;
    }

    void add(PendingEvent event) {
        if (unwritten.putIfAbsent(event.getId(), event) != null) {
            throw new OutboxException("This transaction has already published an event with the id " + event.getId()
                    + ", and inboxes would skip the second. Give each event an id of its own");
        }
        if (completing) {
            write();
        }
    }

    /** Takes back a delayed event that has not been written yet. */
    boolean cancel(UUID id) {
        PendingEvent event = unwritten.get(id.toString());
        return event != null && event.getDueEpochMillis() != null && unwritten.remove(id.toString(), event);
    }

    @Override
    public void beforeCompletion() {
        completing = true;
        write();
    }

    private void write() {
        if (!unwritten.isEmpty()) {
            writer.write(List.copyOf(unwritten.values()));
            unwritten.clear();
        }
    }

    @Override
    public void afterCompletion(int status) {
        if (status == jakarta.transaction.Status.STATUS_COMMITTED) {
            onCommit.run();
        }
    }
}
