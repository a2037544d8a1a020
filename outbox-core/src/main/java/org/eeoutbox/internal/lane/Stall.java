package org.eeoutbox.internal.lane;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Sql;

/** Why a lane or a source cannot go on for now, and when it is tried again. */
public record Stall(String reason, Duration retryIn) {
    /** A condition for the lanes and sources that are in use, and neither paused nor resting after a stall. */
    public static final String MAY_RUN =
            "state = 'ACTIVE' AND NOT is_paused AND (retry_at IS NULL OR retry_at <= CURRENT_TIMESTAMP)";

    /** Adds the changes that store it. */
    public Assignments stored(Assignments changes) {
        return changes.set(
                "stalls = stalls + 1, stalled_since = COALESCE(stalled_since, CURRENT_TIMESTAMP), stall_reason = ?, retry_at = "
                        + Sql.LATER,
                reason,
                retryIn.toMillis());
    }

    /** Adds the changes that end any stall, and any wait. */
    public static Assignments cleared(Assignments changes) {
        return ended(changes).set("retry_at = NULL");
    }

    static Assignments ended(Assignments changes) {
        return changes.set("stalls = 0, stalled_since = NULL, stall_reason = NULL");
    }

    /** Logs the first stall in a row, and ever fewer of the later ones. */
    public void log(Logger log, Object stalled, int inARow) {
        if (Integer.bitCount(inARow) == 1) {
            log.log(Level.WARNING, "Topic " + stalled + " is stalled (attempt " + inARow + "): " + reason);
        }
    }
}
