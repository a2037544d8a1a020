package org.eeoutbox.spi;

import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A connection that one thread at a time sends on. */
public interface BrokerConnection {
    /**
     * Sends, and waits for the broker's answer. An exception counts as {@link SendResult.Unavailable}.
     *
     * @param inTime for a transport that commits to ask first: a node that has overslept its lease must not
     */
    SendResult send(Target target, List<Outgoing> messages, BooleanSupplier inTime) throws Exception;

    /**
     * Throws unless the destination takes messages, and delivers nothing. It is asked between the attempts that lead to
     * blaming an event, and need do nothing if {@link SendResult.Failed} is given only for a refused message.
     */
    default void probe(Target target) throws Exception {}

    /**
     * Asks the broker about a destination, and changes nothing there. The relay does so before it first sends to it, and
     * then from time to time between sends. An exception counts as {@link SendResult.Unavailable}.
     */
    default DestinationReport inspect(Target target) throws Exception {
        return DestinationReport.NOTHING_KNOWN;
    }

    /** How many brokers, each with queues of its own, the URL can lead to. The relay keeps to one of them. */
    default int brokersBehindUrl() throws Exception {
        return 1;
    }

    /**
     * What the broker, or its cluster, calls itself. It lets nodes that have different URLs for one broker all send. It is
     * asked once for each connection, and may block.
     */
    default Optional<String> brokerId() throws Exception {
        return Optional.empty();
    }

    /** Whether it is fit for another send. Must not block. */
    boolean isOpen();

    /** Closes it soon even if the broker is frozen, and makes a send that hangs on another thread return. */
    void close();
}
