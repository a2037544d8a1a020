package org.eeoutbox.internal.ejb.publish;

import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.ArrayList;
import java.util.List;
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
    private final List<PendingEvent> unwritten = new ArrayList<>();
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
        unwritten.add(event);
        if (completing) {
            write();
        }
    }

    @Override
    public void beforeCompletion() {
        completing = true;
        write();
    }

    private void write() {
        if (!unwritten.isEmpty()) {
            writer.write(unwritten);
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
