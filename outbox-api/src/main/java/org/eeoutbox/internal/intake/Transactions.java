package org.eeoutbox.internal.intake;

import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.eeoutbox.OutboxException;

/** What publishing and the inbox ask of the caller's transaction. */
public final class Transactions {
    private Transactions() {}

    public static void requireActive(TransactionSynchronizationRegistry transaction, String call) {
        int status = transaction.getTransactionStatus();
        if (status == Status.STATUS_NO_TRANSACTION) {
            throw new OutboxException(call + " needs a transaction: call it from an EJB or a @Transactional method");
        }
        if (status != Status.STATUS_ACTIVE) {
            throw new OutboxException(call
                    + " needs an active transaction, but this one has ended, timed out or been marked for rollback");
        }
    }

    /** Runs the effect if the mark is new. Whatever is thrown, and whoever catches it, no mark commits without its effect. */
    public static boolean applyOnce(
            TransactionSynchronizationRegistry transaction, BooleanSupplier mark, Runnable effect) {
        return orRollBack(transaction, () -> {
            boolean first = mark.getAsBoolean();
            if (first) {
                effect.run();
            }
            if (transaction.getRollbackOnly()) {
                // Returning would have the caller acknowledge a message whose effect is rolled back.
                throw new OutboxException("The event was not applied: its transaction is marked for rollback");
            }
            return first;
        });
    }

    /** Marks the transaction for rollback unless the work returns. */
    public static <T> T orRollBack(TransactionSynchronizationRegistry transaction, Supplier<T> work) {
        boolean returned = false;
        try {
            T result = work.get();
            returned = true;
            return result;
        } finally {
            if (!returned) {
                transaction.setRollbackOnly();
            }
        }
    }
}
