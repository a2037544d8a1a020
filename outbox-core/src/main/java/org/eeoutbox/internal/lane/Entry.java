package org.eeoutbox.internal.lane;

import java.time.Instant;
import org.eeoutbox.internal.rules.RawEvent;
import org.jspecify.annotations.Nullable;

/**
 * An event in a batch.
 *
 * @param position its place in its key's order
 * @param contentPosition the log row that is sent: another than {@code position} after a replace
 * @param stamp when its content came to be, in microseconds; a restore cannot give the same to other content
 * @param size of payload and headers, in bytes
 * @param attempts how much of its retry budget is spent
 */
public record Entry(
        long position,
        long contentPosition,
        Instant time,
        long stamp,
        int size,
        int attempts,
        Kind kind,
        boolean received,
        RawEvent event) {
    public enum Kind {
        SEND,
        /** An earlier event of its key has a held row. */
        BEHIND,
        /** It was discarded or erased, is not for this lane, or is a correction that is sent in another's place. */
        SKIP,
        /** Its consumer has applied it in a turn that could not move the cursor past it. */
        APPLIED,
        /** Its consumer has never taken its type. */
        IGNORED,
        /** Its consumer no longer takes its type. */
        MISSED
    }

    public Entry as(Kind other) {
        return new Entry(position, contentPosition, time, stamp, size, attempts, other, received, event);
    }

    /** A log row as the content of a slot. A correction is skipped only in its own place, or once an erasure has emptied it. */
    Entry in(Entries.Slot slot) {
        boolean corrects = slot.position() != position && event.payload() != null;
        Kind there = slot.skipped() ? Kind.SKIP : corrects ? Kind.SEND : kind;
        return new Entry(slot.position(), position, time, stamp, size, slot.attempts(), there, received, event);
    }

    /** Whether it is to be delivered, and so has a place in its key's order. */
    boolean isWanted() {
        return kind == Kind.SEND || kind == Kind.BEHIND;
    }

    /** The outcome of one that is not wanted. */
    Outcome passedOver() {
        return kind == Kind.MISSED ? new Outcome.Missed(this) : new Outcome.Done(this, kind == Kind.APPLIED);
    }

    /** Its key, if it has a place in that key's order. */
    @Nullable
    String orderKey() {
        return isWanted() ? event.key() : null;
    }
}
