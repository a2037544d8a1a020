package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;

/**
 * A lane that has something to deliver.
 *
 * @param head the log's last position when the lane was read
 * @param logDue whether the log has events after the cursor
 * @param heldDue whether an event behind the cursor is due to be tried
 * @param holds whether it has any held row
 */
public record DueLane(Lane lane, long head, boolean logDue, boolean heldDue, boolean holds) {
    public static DueLane of(ResultSet row) throws SQLException {
        return new DueLane(
                Lane.of(row),
                row.getLong("head"),
                row.getBoolean("log_due"),
                row.getBoolean("held_due"),
                row.getBoolean("holds"));
    }
}
