package org.eeoutbox.internal.ejb.gateway;

import static java.util.Objects.requireNonNull;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.eeoutbox.internal.ejb.publish.RowWriter;
import org.eeoutbox.internal.inbox.InboxMarks;
import org.eeoutbox.internal.intake.GatewayCall;
import org.jspecify.annotations.Nullable;

/** Carries out a {@link GatewayCall} in the current transaction. */
@ApplicationScoped
public class GatewayCalls {
    @Inject
    private RowWriter writer;

    @Inject
    private InboxMarks marks;

    /** A plain object, which another application can call. */
    public ToIntFunction<Object> direct() {
        return this::run;
    }

    /** Returns 1, or 0 for an event that the consumer has applied already, or that could not be cancelled. */
    @SuppressWarnings("unchecked")
    public int run(Object argument) {
        var call = (Map<String, @Nullable Object>) argument;
        if (call.get(GatewayCall.CONSUMER) instanceof String consumer) {
            return marks.mark(consumer, (String) requireNonNull(call.get(GatewayCall.EVENT_ID))) ? 1 : 0;
        }
        if (call.get(GatewayCall.CANCEL) instanceof UUID id) {
            return writer.cancel(id) ? 1 : 0;
        }
        writer.write(GatewayCall.event(call), (Instant) call.get(GatewayCall.NOT_BEFORE));
        return 1;
    }
}
