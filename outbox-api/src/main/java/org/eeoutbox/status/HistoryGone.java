package org.eeoutbox.status;

import org.eeoutbox.OutboxException;

/** Retention has removed events that were asked for, or a restore has taken back those that were read. */
public final class HistoryGone extends OutboxException {
    private static final long serialVersionUID = 1L;

    private final long earliest;

    public HistoryGone(long purged) {
        this(
                "Events up to position %s have been removed. The history is whole from position %s on"
                        .formatted(purged, purged + 1),
                purged);
    }

    private HistoryGone(String message, long goOnAfter) {
        super(message);
        earliest = goOnAfter + 1;
    }

    /** For a reader whose cursor is past what a restore has kept, or may have. */
    public static HistoryGone restored(long lastKept, boolean certain) {
        String what = certain
                ? "The database was restored to position %1$s, and the events that you read after it no longer exist"
                : "This token had read no further than position %1$s, so the database may have been restored since you got this cursor";
        return new HistoryGone(
                (what + ". Go on with after=%1$s, or from a time or an event id").formatted(lastKept), lastKept);
    }

    /** The position from which nothing is missing. */
    public long earliest() {
        return earliest;
    }
}
