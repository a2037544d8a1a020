package org.eeoutbox.inbox;

import static jakarta.transaction.Status.STATUS_NO_TRANSACTION;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionSynchronizationRegistry;
import org.eeoutbox.Inbox;
import org.eeoutbox.OutboxException;
import org.eeoutbox.rules.EventRules;
import org.eeoutbox.rules.Text;
import org.eeoutbox.runtime.OutboxRuntime;
import org.eeoutbox.runtime.Sampler;
import org.eeoutbox.store.AppliedEvents;

/** The {@link Inbox}. Not an EJB, so that the effect's exceptions reach the caller unwrapped. */
@ApplicationScoped
public class TransactionalInbox implements Inbox {
    @Inject
    private OutboxRuntime runtime;

    @Inject
    private NewTransaction newTransaction;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    private AppliedEvents applied;
    private Sampler sampler;

    @PostConstruct
    void start() {
        applied = runtime.outbox().store().applied();
        sampler = runtime.outbox().sampler();
    }

    @Override
    public boolean once(String consumer, String eventId, Runnable effect) {
        return transaction.getTransactionStatus() == STATUS_NO_TRANSACTION
                ? newTransaction.run(() -> apply(consumer, eventId, effect)).getAsBoolean()
                : apply(consumer, eventId, effect);
    }

    private boolean apply(String consumer, String eventId, Runnable effect) {
        boolean finished = false;
        try {
            EventRules.checkName("consumer name", consumer);
            Text.check("event id", eventId, EventRules.MAX_NAME_LENGTH);
            boolean first = applied.mark(consumer, eventId);
            if (first) {
                effect.run();
            } else {
                sampler.duplicate(consumer);
            }
            if (transaction.getRollbackOnly()) {
                // Returning would have the caller acknowledge a message whose effect is rolled back.
                throw new OutboxException("The event was not applied: its transaction is marked for rollback");
            }
            finished = true;
            return first;
        } finally {
            // Whatever was thrown, and whoever catches it, the mark must not commit without the effect.
            if (!finished) {
                transaction.setRollbackOnly();
            }
        }
    }
}
