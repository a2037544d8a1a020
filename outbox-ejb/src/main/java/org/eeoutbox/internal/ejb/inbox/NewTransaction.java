package org.eeoutbox.internal.ejb.inbox;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import java.util.function.BooleanSupplier;

/**
 * Starts a transaction for a caller that has none.
 *
 * <p>An EJB, because Payara enlists no connection in a transaction that {@code @Transactional} starts below an EJB:
 * each statement would commit by itself.
 */
@Stateless(name = "OutboxInboxTransaction")
public class NewTransaction {
    @Resource
    private SessionContext context;

    /** Returns the work's result, or something that throws its exception, which the container would have wrapped. */
    public BooleanSupplier run(BooleanSupplier work) {
        try {
            boolean result = work.getAsBoolean();
            return () -> result;
        } catch (RuntimeException | Error e) {
            context.setRollbackOnly();
            return () -> {
                throw e;
            };
        }
    }
}
