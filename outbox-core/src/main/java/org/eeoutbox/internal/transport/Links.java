package org.eeoutbox.internal.transport;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.spi.Source;
import org.eeoutbox.spi.Subscription;

/** The relay's way to one broker. Thread-safe. */
public interface Links {
    /**
     * Returns a link for one batch, without blocking: it connects when it first sends.
     *
     * @param inTime asked before each send and commit; a node that has overslept its lease must not send
     */
    Link open(Route route, BooleanSupplier inTime);

    /** Why this node cannot send on a route, as a sentence without its subject. It may ask the database. */
    default Optional<String> obstacle(Route route) {
        return Optional.empty();
    }

    /** May block. */
    Subscription subscribe(Source source) throws Exception;

    /** Called each second. It may ask the database. */
    default void tick(boolean anyBrokerChallenged) {}

    void close();
}
