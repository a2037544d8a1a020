package org.eeoutbox;
/**
 * Shapes the message that a route sends. Implement it as a {@code @Named @ApplicationScoped} bean and give its name in
 * {@code outbox.route.<topic>.converter}.
 *
 * <p>It runs on the relay's threads, outside any transaction, and may run more than once for an event. It must be
 * thread-safe and must not block. If it throws, the event is retried and in the end parked.
 */
public interface Converter {

    /** Returns the message to send. Its type, headers and payload are used; the other attributes stay the event's. */
    Envelope convert(Envelope event);
}
