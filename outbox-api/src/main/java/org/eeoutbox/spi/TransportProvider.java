package org.eeoutbox.spi;

import java.util.Set;

/** Makes transports for some URL schemes. Found by {@link java.util.ServiceLoader}. */
public interface TransportProvider {
    /** In lower case, such as {@code kafka}. */
    Set<String> schemes();

    /**
     * Checks the settings, but does not connect: a node starts without its broker.
     *
     * @throws org.eeoutbox.OutboxException if they are wrong; its message must not quote a password
     */
    Transport create(BrokerSettings settings);
}
