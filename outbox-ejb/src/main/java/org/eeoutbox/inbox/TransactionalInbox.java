package org.eeoutbox.inbox;

import static jakarta.transaction.Status.STATUS_NO_TRANSACTION;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionSynchronizationRegistry;
import org.eeoutbox.Inbox;
import org.eeoutbox.intake.Transactions;
import org.eeoutbox.runtime.Outbox;
import org.eeoutbox.runtime.OutboxRuntime;

/** The {@link Inbox}. Not an EJB, so that the effect's exceptions reach the caller unwrapped. */
@ApplicationScoped
public class TransactionalInbox implements Inbox {
    @Inject
    private OutboxRuntime runtime;

    @Inject
    private NewTransaction newTransaction;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    private Outbox outbox;

    @PostConstruct
    void start() {
        outbox = runtime.outbox();
    }

    @Override
    public boolean once(String consumer, String eventId, Runnable effect) {
        return transaction.getTransactionStatus() == STATUS_NO_TRANSACTION
                ? newTransaction.run(() -> apply(consumer, eventId, effect)).getAsBoolean()
                : apply(consumer, eventId, effect);
    }

    private boolean apply(String consumer, String eventId, Runnable effect) {
        return Transactions.applyOnce(transaction, () -> outbox.mark(consumer, eventId), effect);
    }
}
