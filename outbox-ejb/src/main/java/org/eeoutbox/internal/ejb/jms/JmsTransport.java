package org.eeoutbox.internal.ejb.jms;

import org.eeoutbox.spi.Transport;

/** Sends by JMS, outside any JTA transaction. */
interface JmsTransport extends Transport {
    @Override
    default boolean isAtomic() {
        return true;
    }
}
