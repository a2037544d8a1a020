package org.eeoutbox.internal.ejb.gateway;

import jakarta.ejb.Local;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.function.ToIntFunction;
import org.eeoutbox.internal.intake.GatewayCall;

/**
 * Takes a {@link GatewayCall} in the caller's transaction.
 *
 * <p>Its view is a JDK interface, which every deployment shares. Not {@code Function}, whose private methods WildFly cannot
 * reflect on.
 */
@Stateless(name = "OutboxGateway")
@Local(ToIntFunction.class)
@TransactionAttribute(TransactionAttributeType.MANDATORY)
public class Gateway implements ToIntFunction<Object> {
    @Inject
    private GatewayCalls calls;

    @Override
    public int applyAsInt(Object call) {
        return calls.run(call);
    }
}
