package org.eeoutbox.status;

/** Where an event is. {@link Counts} describes the unsent states. */
public enum State {
    SCHEDULED,
    WAITING,
    RETRYING,
    HELD,
    PARKED,
    /** The broker has accepted it. */
    SENT,
    /** A consumer has applied it. */
    APPLIED,
    /** The log is where it ends: its route has no destination, or the consumer has no handler for its type. */
    LOGGED,
    DISCARDED,
    /** Its content is gone, and it is not sent if it had not been. */
    ERASED
}
