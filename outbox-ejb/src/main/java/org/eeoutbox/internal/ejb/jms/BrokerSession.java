package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.spi.DestinationReport;
import org.eeoutbox.spi.Outgoing;
import org.eeoutbox.spi.Target;

/** A connection of its own with one session. */
interface BrokerSession {
    /** If not, a send takes effect at once, and a commit does nothing. */
    boolean isTransacted();

    /** Empty for another broker. */
    Optional<ArtemisQueues> artemis();

    DestinationReport inspect(Target target) throws JMSException;

    /** Throws if the destination is known not to keep messages. */
    Destination destination(Target target) throws JMSException;

    /**
     * Adds the messages to the transaction.
     *
     * @return false if the destination has changed, so that they have been rolled back and it must be asked for again
     */
    boolean send(Destination destination, List<Outgoing> messages, Target target) throws JMSException;

    void commit() throws JMSException;

    /** Without a transaction it sends nothing, and only has the broker check the destination. */
    void sendAndRollBack(Destination destination) throws JMSException;

    /** Lets the broker free the session and its uncommitted messages at once. {@link #sever} ends the wait. */
    void close();

    boolean isOpen();

    /** Closes the connection, without waiting for the broker if the client allows that. */
    void sever();
}
