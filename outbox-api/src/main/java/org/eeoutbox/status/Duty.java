package org.eeoutbox.status;

/** Something that the outbox must keep doing. */
public enum Duty {
    /** Looking for work at each tick. */
    DISPATCH(true, "the relay cannot look for work"),
    MOVE(true, "events are not entering the log"),
    SEND(true, "events are not being sent"),
    APPLY(true, "events are not being applied"),
    RECEIVE(true, "messages are not being received"),
    /** Returning from a call. */
    HANDLER(false, "a handler has not returned"),
    /** Having an application for each lane. */
    LANES(false, "a lane is left over"),
    /** Having a handler for each type that a consumer used to take. */
    TYPES(false, "a consumer has missed events"),
    /** Telling the other nodes what this one can serve. */
    NODES(false, "a node cannot say what it serves"),
    RESEND(false, "a resend is not advancing"),
    /** Using the same broker as the other nodes. */
    BROKER(false, "a node is kept from its broker"),
    /** What the broker tells of a destination that takes messages. */
    DESTINATION(false, "a destination needs attention"),
    /** Partitions, the archive and removal. */
    RETENTION(false, "retention is failing"),
    STATISTICS(false, "the charts' figures are not being stored");

    private final boolean stopsEvents;
    private final String failure;

    Duty(boolean stopsEvents, String failure) {
        this.stopsEvents = stopsEvents;
        this.failure = failure;
    }

    /** Whether published events wait while it fails. */
    public boolean stopsEvents() {
        return stopsEvents;
    }

    /** Its failure, as a clause. */
    public String failure() {
        return failure;
    }
}
