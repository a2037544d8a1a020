package org.eeoutbox.transport;

import jakarta.jms.JMSException;

/** Opens sessions with one broker. */
interface Connector {
    BrokerSession connect() throws JMSException;

    default void close() {}
}
