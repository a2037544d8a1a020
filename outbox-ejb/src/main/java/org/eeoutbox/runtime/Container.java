package org.eeoutbox.runtime;

import jakarta.jms.ConnectionFactory;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import org.eeoutbox.Converter;
import org.eeoutbox.OutboxException;

/** What the outbox takes from its server. */
public interface Container extends ThreadFactory {
    Optional<Converter> converter(String name);

    /**
     * Looks a factory up.
     *
     * @throws OutboxException if there is none
     */
    ConnectionFactory connectionFactory(String jndiName);
}
