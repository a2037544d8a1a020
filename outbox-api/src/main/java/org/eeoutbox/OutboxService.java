package org.eeoutbox;

import java.util.UUID;

/**
 * Publishes events in the caller's JTA transaction.
 *
 * <pre>{@code
 * @Inject OutboxService outbox;
 *
 * outbox.publish(Event.of("payments", "PaymentCaptured").key(paymentId).payload(captured));
 * }</pre>
 */
public interface OutboxService {

    /**
     * Publishes an event if and only if the current transaction commits.
     *
     * <p>The event is checked and serialised now, so later changes to the payload object have no effect. Events of one
     * topic and key reach the broker in call order within a transaction, and in commit order between transactions that
     * do not overlap or that update the same row.
     *
     * @return the event's id, by default a version 7 UUID, which every delivery of the event carries
     * @throws OutboxException if there is no transaction or the event breaks a rule; the transaction is then marked for
     *     rollback, even if the caller catches the exception
     */
    UUID publish(Event event);

    /**
     * Cancels a delayed event if and only if the current transaction commits. Until that ends, the relay passes over it.
     *
     * @return true if it was in time, so that the event is never delivered; false if the event has fallen due, has been
     *     cancelled already, or is not known to this transaction
     * @throws OutboxException if there is no transaction or the database fails; the transaction is then marked for rollback
     */
    boolean cancel(UUID id);
}
