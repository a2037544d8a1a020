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
    /** Its route has no destination, so the log is where it ends. */
    LOGGED,
    DISCARDED,
    /** Its content is gone, and it is not sent if it had not been. */
    ERASED
}
