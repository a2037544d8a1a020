package org.eeoutbox.internal.transport;

/** A transport that can send to destinations which the application knows by JNDI names. */
public interface JndiDestinations {
    boolean knows(String jndiName);
}
