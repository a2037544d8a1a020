package org.eeoutbox.simulation;

/** What must, may and has become of one event at one lane. */
final class Expectation implements Cloneable {
    static final long NEVER = Long.MAX_VALUE;

    Event event;

    /** The lane must deliver it or show why not. An event from before the lane's start may be delivered or not. */
    boolean owed;
    /** It is older than the lane, which may have taken it over as another destination had it. */
    boolean inherited;

    boolean delivered;
    boolean discarded;
    /** The lane was removed, or has taken it over from one where it may have been discarded. */
    boolean mayBeDiscarded;
    /** The removal has discarded it, even if it had arrived by a send whose record was lost. */
    boolean waitedAtRemoval;
    /** The payload of its latest correction at this lane. */
    String correction;

    /** How many commits and calls that have it are under way. */
    int inFlight;
    /** It was on its way when an operator discarded, replaced or erased it. */
    boolean mayArriveAnyway;
    /** A rewind has brought it back, so it may follow later events of its key. */
    boolean mayComeLate;

    /** The consumer's handler throws at its original payload. */
    boolean refused;
    /** The time from which the consumer may blame it: at once if it is refused, and else when a call times out. */
    long guiltyFrom = NEVER;

    /** While it waited, the consumer ran without any node for its type, which it had taken before. */
    boolean mayBeMissed;
    /** The same, for a type that the consumer had never taken or that was dismissed. */
    boolean mayBeIgnored;

    Expectation(Event event) {
        this.event = event;
    }

    /** Whether the lane has yet to deliver it. */
    boolean isOutstanding() {
        return owed && !delivered && !discarded && !event.erased && event.exists();
    }

    boolean mayBePassedOver() {
        return mayBeMissed || mayBeIgnored;
    }

    /** An event whose type has gone is parked if it was held already. */
    boolean mayBeBlamed(long millis) {
        return event.guilty || guiltyFrom <= millis || mayBePassedOver();
    }

    /** A commit that was already on its way cannot be recalled, and may arrive at any time. */
    void recall() {
        mayArriveAnyway |= inFlight > 0;
    }

    void discard() {
        discarded = true;
        recall();
    }

    /** An operator has the consumer come to it again. The queue's repeats can be on both sides of a rewind's start. */
    void bringBack() {
        if (event.repeated) {
            return;
        }
        guiltyFrom = mayBePassedOver() ? 0 : guiltyFrom;
        owed = true;
        discarded = false;
        mayComeLate = true;
        mayBeMissed = false;
        mayBeIgnored = false;
    }

    Expectation copyFor(Event copy) {
        try {
            var expectation = (Expectation) clone();
            expectation.event = copy;
            return expectation;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
