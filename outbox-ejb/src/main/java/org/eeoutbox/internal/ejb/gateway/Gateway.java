package org.eeoutbox.internal.ejb.gateway;

import static java.util.Objects.requireNonNull;

import jakarta.ejb.Local;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.eeoutbox.internal.ejb.publish.RowWriter;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.intake.GatewayCall;
import org.jspecify.annotations.Nullable;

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
    private RowWriter writer;

    @Inject
    private InboxMarks marks;

    /** Returns 1, or 0 for an event that the consumer has applied already. */
    @Override
    @SuppressWarnings("unchecked")
    public int applyAsInt(Object argument) {
        var call = (Map<String, @Nullable Object>) argument;
        if (call.get(GatewayCall.CONSUMER) instanceof String consumer) {
            return marks.mark(consumer, (String) requireNonNull(call.get(GatewayCall.EVENT_ID))) ? 1 : 0;
        }
        writer.write(GatewayCall.event(call), (Instant) call.get(GatewayCall.NOT_BEFORE));
        return 1;
    }
}
