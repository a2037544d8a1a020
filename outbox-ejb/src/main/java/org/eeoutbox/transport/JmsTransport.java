package org.eeoutbox.transport;

import org.eeoutbox.spi.Transport;

/** Sends in local JMS transactions, outside any JTA transaction. */
interface JmsTransport extends Transport {
    @Override
    default boolean isAtomic() {
        return true;
    }
}
