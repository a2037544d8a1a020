package org.eeoutbox.status;

/** Where an event is. {@link Counts} describes the unsent states. */
public enum State {
    SCHEDULED,
    WAITING,
    RETRYING,
    HELD,
    PARKED,
    /** A consumer used to take its type, and passed it over while no running node did. It waits for an operator. */
    MISSED,
    /** The broker has accepted it. */
    SENT,
    /** A consumer has applied it. */
    APPLIED,
    /** The log is where it ends: its route has no destination, or the consumer has never taken its type. */
    LOGGED,
    DISCARDED,
    /** Its content is gone, and it is not sent if it had not been. */
    ERASED
}
