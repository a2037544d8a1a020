package org.eeoutbox.internal.transport;

import java.util.List;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.SendResult;

/** One batch's use of a broker. It reports the broker's faults as results, and does not throw them. */
public interface Link extends AutoCloseable {
    /** Whether a send stores all of its messages, in order, or none. */
    boolean isAtomic();

    /** The most messages that the next send may have. */
    default int maxMessages() {
        return Integer.MAX_VALUE;
    }

    SendResult send(List<Outgoing> messages);

    /** Whether the destination takes messages at all. Delivers nothing. */
    boolean probe();

    /** Makes a send that hangs on another thread return, and all later ones fail. It may block. */
    void abort();

    @Override
    void close();
}
