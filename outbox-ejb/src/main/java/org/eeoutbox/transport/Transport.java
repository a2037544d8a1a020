package org.eeoutbox.transport;

import java.util.function.BooleanSupplier;
import org.eeoutbox.config.Route;

/** A way to one broker. Thread-safe. */
public interface Transport extends AutoCloseable {

    /**
     * Returns a link for one batch, without blocking: it connects when it first sends.
     *
     * @param inTime asked before each commit; a node that has overslept its lease must not send
     */
    Link open(Route route, BooleanSupplier inTime);

    @Override
    void close();
}
