package org.eeoutbox.publish;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.PersistenceException;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eeoutbox.OutboxException;

/**
 * One transaction's events, written after the application's own writes.
 *
 * <p>The database draws an event's {@code seq} at its insert. If that is while the application holds its row locks, two
 * transactions on one row get their numbers in commit order, even when each published before it updated.
 */
final class TransactionEvents implements Synchronization {
    private static final Pattern SECOND_POOL = Pattern.compile("non-XA Resource|IJ000461");

    private final EntityManagerFactory factory;
    private final Runnable onCommit;
    private final List<PendingEvent> unwritten = new ArrayList<>();
    private boolean completing;

    private TransactionEvents(EntityManagerFactory factory, Runnable onCommit) {
        this.factory = factory;
        this.onCommit = onCommit;
    }

    /** Returns the current transaction's events. Each owner has its own, since applications can share a transaction. */
    static TransactionEvents of(
            TransactionSynchronizationRegistry transaction,
            Object owner,
            EntityManagerFactory factory,
            Runnable onCommit) {
        if (transaction.getResource(owner) instanceof TransactionEvents known) {
            return known;
        }
        var events = new TransactionEvents(factory, onCommit);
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
        // A fresh context, because one that has had its last flush drops new entities silently.
        try (EntityManager entities = factory.createEntityManager()) {
            entities.joinTransaction();
            for (PendingEvent event : unwritten) {
                // One flush each, because EclipseLink inserts the entities of a flush in hash order.
                entities.persist(event);
                entities.flush();
                entities.clear();
            }
        } catch (PersistenceException e) {
            throw isSecondPool(e) ? secondPool(e) : e;
        }
        unwritten.clear();
    }

    // Servers have no exception type for this. Either way the transaction rolls back; only the advice depends on it.
    private static boolean isSecondPool(Throwable error) {
        return Stream.iterate(error, Objects::nonNull, Throwable::getCause)
                .limit(20)
                .anyMatch(cause -> SECOND_POOL.matcher(cause.toString()).find());
    }

    private static OutboxException secondPool(PersistenceException cause) {
        var refusal = new OutboxException(
                "The transaction is rolled back: it uses a pool other than the outbox's, and without XA the two cannot commit"
                        + " together. Make the outbox's data source (jdbc/outbox in the EAR) another name for the application's pool",
                cause);
        // Servers do not always pass on why a commit failed.
        System.getLogger(TransactionEvents.class.getName()).log(Level.ERROR, refusal.getMessage());
        return refusal;
    }

    @Override
    public void afterCompletion(int status) {
        if (status == jakarta.transaction.Status.STATUS_COMMITTED) {
            onCommit.run();
        }
    }
}
