package org.eeoutbox.internal.ejb.handlers;

import jakarta.json.bind.Jsonb;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Optional;
import org.eeoutbox.Envelope;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.intake.HandlerMethod;
import org.jspecify.annotations.Nullable;

/** An {@code @OnEvent} method of a CDI bean or an EJB. */
record BeanHandler(
        HandlerMethod method,
        BeanCalls calls,
        BeanModule module,
        Jsonb jsonb,
        HandlerTransactions transactions,
        TransactionSynchronizationRegistry registry)
        implements Handler {
    @Override
    public String consumer() {
        return method.on().consumer();
    }

    @Override
    public String topic() {
        return method.on().topic();
    }

    @Override
    public @Nullable String type() {
        return method.on().type().isEmpty() ? null : method.on().type();
    }

    @Override
    public void inTransaction(Work work) throws Throwable {
        Optional<Throwable> failure = transactions.run(work);
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    @Override
    public void apply(Envelope event) throws Throwable {
        module.enter(() -> {
            calls.call(method.arguments(event, jsonb));
            return true;
        });
        if (registry.getTransactionStatus() != Status.STATUS_ACTIVE) {
            throw new OutboxException("The handler " + method
                    + " returned, but its transaction has timed out or was marked for rollback");
        }
    }

    @Override
    public String toString() {
        return method.toString();
    }
}
