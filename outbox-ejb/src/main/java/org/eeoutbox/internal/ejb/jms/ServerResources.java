package org.eeoutbox.internal.ejb.jms;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import java.util.Optional;
import org.eeoutbox.OutboxException;

/** The server's own JMS objects, by their JNDI names. */
public interface ServerResources {
    /**
     * Looks a factory up.
     *
     * @throws OutboxException if there is none
     */
    ConnectionFactory connectionFactory(String jndiName);

    /** Empty if this application knows no queue or topic by that name. */
    Optional<Destination> destination(String jndiName);
}
