package org.eeoutbox.internal.ejb.handlers;

import jakarta.annotation.Resource;
import jakarta.ejb.ConcurrencyManagement;
import jakarta.ejb.ConcurrencyManagementType;
import jakarta.ejb.Singleton;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.transaction.Status;
import jakarta.transaction.SystemException;
import jakarta.transaction.UserTransaction;
import java.util.Optional;
import org.eeoutbox.internal.handler.Handler;

/**
 * Gives each event a transaction and a request scope, in a call to a component, outside which Payara enlists nothing.
 *
 * <p>It ends the transaction itself, since the container would log each failure with its message, which can quote a
 * payload. It is a singleton, since calls that hang would empty a pool.
 */
@Singleton(name = "OutboxHandlerTransactions")
@ConcurrencyManagement(ConcurrencyManagementType.BEAN)
@TransactionManagement(TransactionManagementType.BEAN)
public class HandlerTransactions {
    @Resource
    private UserTransaction transaction;

    /** Returns why it has not committed. */
    public Optional<Throwable> run(Handler.Work work) {
        try {
            transaction.begin();
            work.run();
            transaction.commit();
            return Optional.empty();
        } catch (Throwable error) {
            rollBack(error);
            return Optional.of(error);
        }
    }

    private void rollBack(Throwable error) {
        try {
            if (transaction.getStatus() != Status.STATUS_NO_TRANSACTION) {
                transaction.rollback();
            }
        } catch (SystemException | RuntimeException e) {
            error.addSuppressed(e);
        }
    }
}
