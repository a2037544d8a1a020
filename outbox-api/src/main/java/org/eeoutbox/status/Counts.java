package org.eeoutbox.status;

/**
 * Unsent events by state. Each is in exactly one.
 *
 * @param scheduled not due yet
 * @param waiting due, with nothing wrong with it
 * @param retrying rejected, with attempts left
 * @param held behind a retrying or parked event of its key
 * @param parked given up on until an operator acts
 * @param oldestWaitingSeconds the age of the oldest that is waiting, or 0
 * @param oldestUnsentSeconds the age of the oldest that is not scheduled, or 0
 */
public record Counts(
        long scheduled,
        long waiting,
        long retrying,
        long held,
        long parked,
        long oldestWaitingSeconds,
        long oldestUnsentSeconds) {
    public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0, 0);

    public Counts plus(Counts other) {
        return new Counts(
                scheduled + other.scheduled,
                waiting + other.waiting,
                retrying + other.retrying,
                held + other.held,
                parked + other.parked,
                Math.max(oldestWaitingSeconds, other.oldestWaitingSeconds),
                Math.max(oldestUnsentSeconds, other.oldestUnsentSeconds));
    }

    /** The events that were rejected, and those behind them. */
    public long stuck() {
        return retrying + held + parked;
    }
}
