package org.eeoutbox;

import java.util.UUID;

/**
 * Applies an event's database effect once, however often the event is delivered.
 *
 * <pre>{@code
 * inbox.once("stock", Envelope.of(message).id(), () -> stock.reserve(order));
 * message.acknowledge();
 * }</pre>
 */
public interface Inbox {

    /**
     * Runs the effect unless this consumer has already applied the event.
     *
     * <p>The effect and the record of it commit together: in the caller's transaction, or else in a new one that ends
     * before this method returns. The effect must write to the outbox's data source. If it throws, the transaction is
     * marked for rollback. While another transaction is applying the same event, this call waits for its outcome.
     *
     * @param consumer a name that stays the same across releases, since each name applies an event once
     * @param eventId any text of up to 255 characters, compared exactly
     * @return whether the effect ran
     */
    boolean once(String consumer, String eventId, Runnable effect);

    /** As {@link #once(String, String, Runnable)}, for the id of an outbox event. */
    default boolean once(String consumer, UUID eventId, Runnable effect) {
        return once(consumer, eventId.toString(), effect);
    }
}
