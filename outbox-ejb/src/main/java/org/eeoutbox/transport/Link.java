package org.eeoutbox.transport;

import java.util.List;

/** One thread's use of a transport. It reports the broker's faults as results, and does not throw them. */
public interface Link extends AutoCloseable {

    /** Sends all of the messages, in order, or none. */
    SendResult send(List<Outgoing> messages);

    /** Whether the destination takes messages at all. Delivers nothing. */
    boolean probe();

    /** Makes a send that hangs on another thread return, and all later ones fail. It may block. */
    void abort();

    @Override
    void close();
}
