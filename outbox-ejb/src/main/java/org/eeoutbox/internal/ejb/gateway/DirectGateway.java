package org.eeoutbox.internal.ejb.gateway;

import jakarta.ejb.Local;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.function.Supplier;

/** Hands out what the {@link Gateway} does, for Liberty, which lets no EJB join a transaction that has begun to commit. */
@Stateless(name = "OutboxDirectGateway")
@Local(Supplier.class)
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
public class DirectGateway implements Supplier<Object> {
    @Inject
    private GatewayCalls calls;

    @Override
    public Object get() {
        return calls.direct();
    }
}
