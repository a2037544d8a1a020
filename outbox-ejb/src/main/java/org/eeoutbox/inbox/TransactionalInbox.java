package org.eeoutbox.inbox;

import jakarta.annotation.PostConstruct;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.transaction.TransactionSynchronizationRegistry;
import jakarta.transaction.Transactional;
import java.util.UUID;
import org.eeoutbox.Inbox;
import org.eeoutbox.OutboxException;
import org.eeoutbox.rules.EventRules;
import org.eeoutbox.rules.Text;
import org.eeoutbox.runtime.OutboxRuntime;
import org.eeoutbox.store.AppliedEvents;

/** The {@link Inbox}. Not an EJB, so that the effect runs as its caller's component and its exceptions stay unwrapped. */
@ApplicationScoped
public class TransactionalInbox implements Inbox {
    @Inject
    private OutboxRuntime runtime;

    @Resource
    private TransactionSynchronizationRegistry transaction;

    private AppliedEvents applied;

    @PostConstruct
    void start() {
        applied = runtime.outbox().store().applied();
    }

    @Override
    @Transactional
    public boolean once(String consumer, String eventId, Runnable effect) {
        boolean finished = false;
        try {
            EventRules.checkName("consumer name", consumer);
            Text.check("event id", eventId, EventRules.MAX_NAME_LENGTH);
            boolean first = applied.mark(consumer, eventId);
            if (first) {
                effect.run();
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

    // The interface's default would call the method above without its interceptor.
    @Override
    @Transactional
    public boolean once(String consumer, UUID eventId, Runnable effect) {
        return once(consumer, eventId.toString(), effect);
    }
}
