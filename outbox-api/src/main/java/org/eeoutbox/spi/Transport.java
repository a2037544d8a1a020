package org.eeoutbox.spi;

import org.eeoutbox.OutboxException;

/** A way to one broker. Thread-safe. The relay pools its connections, and keeps the deadlines and the order. */
public interface Transport {
    /** May block. A failure stalls the topic, with its message as the reason. */
    BrokerConnection connect() throws Exception;

    /** Whether the broker stores all messages of a send, in order, or none. */
    default boolean isAtomic() {
        return false;
    }

    /**
     * Whether a message is stored only after the earlier ones of its key in the same send. If not, the relay never puts two events of one key into a send, so that the later cannot pass a refused one.
     */
    default boolean keepsOrder() {
        return isAtomic();
    }

    /** The most messages that the next send may have. The relay keeps its deadline and its progress between sends. */
    default int maxMessages() {
        return Integer.MAX_VALUE;
    }

    /** May block. A failure stalls the receiver, with its message as the reason. */
    default Subscription subscribe(Source source) throws Exception {
        throw new OutboxException("This broker's transport can only send");
    }

    /** Called once, when the application stops. */
    default void close() {}
}
