package org.eeoutbox.internal.ejb.inbox;

import static jakarta.transaction.Status.STATUS_NO_TRANSACTION;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionSynchronizationRegistry;
import org.eeoutbox.Inbox;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.intake.Transactions;

/** The {@link Inbox}. Not an EJB, so that the effect's exceptions reach the caller unwrapped. */
@ApplicationScoped
public class TransactionalInbox implements Inbox {
    @Inject
    private InboxMarks marks;

    @Inject
    private NewTransaction newTransaction;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    @Override
    public boolean once(String consumer, String eventId, Runnable effect) {
        return transaction.getTransactionStatus() == STATUS_NO_TRANSACTION
                ? newTransaction.run(() -> apply(consumer, eventId, effect)).getAsBoolean()
                : apply(consumer, eventId, effect);
    }

    private boolean apply(String consumer, String eventId, Runnable effect) {
        return Transactions.applyOnce(transaction, () -> marks.mark(consumer, eventId), () -> {
            effect.run();
            if (!transaction.getRollbackOnly()) {
                marks.requireCommittable();
            }
        });
    }
}
