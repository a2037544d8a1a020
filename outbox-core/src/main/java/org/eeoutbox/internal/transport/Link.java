package org.eeoutbox.internal.transport;

import java.util.List;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;

/** One batch's use of a broker. It reports the broker's faults as results, and does not throw them. */
public interface Link extends AutoCloseable {
    /** Whether a send stores all of its messages, in order, or none. */
    boolean isAtomic();

    /** Whether a send stores a message only after the earlier ones of its key. */
    default boolean keepsOrder() {
        return isAtomic();
    }

    /** The most messages that the next send may have. */
    default int maxMessages() {
        return Integer.MAX_VALUE;
    }

    /** Runs a quick action each time that only the commit of a send is left. Without commits it does so now. */
    default void whileCommitting(Runnable action) {
        action.run();
    }

    SendResult send(List<Outgoing> messages);

    /** Whether the destination takes messages at all. Delivers nothing. */
    boolean probe();

    /** Makes a send that hangs on another thread return, and all later ones fail. It may block. */
    void abort();

    @Override
    void close();
}
