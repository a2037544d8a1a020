package org.eeoutbox.status;

import org.eeoutbox.OutboxException;

/** Retention has removed events that were asked for. */
public final class HistoryGone extends OutboxException {
    private static final long serialVersionUID = 1L;

    private final long earliest;

    public HistoryGone(long purged) {
        super("Events up to position %s have been removed. The history is whole from position %s on"
                .formatted(purged, purged + 1));
        earliest = purged + 1;
    }

    /** The position from which nothing is missing. */
    public long earliest() {
        return earliest;
    }
}
