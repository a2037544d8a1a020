package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.eeoutbox.internal.jdbc.Sql;

/** The latest correction of each event on a lane. It stays until retention removes the event, and so outlives a rewind. */
public final class Corrections {
    private static final String OF_LANE = """
            SELECT c.log_position, c.content_position, g.size_bytes
              FROM outbox_correction c JOIN outbox_log g ON g.log_position = c.content_position
             WHERE c.log_position BETWEEN ? AND ? AND c.lane_id = ?""";

    private Corrections() {}

    /** The caller has locked the event's held row. */
    public static void put(Sql sql, long lane, long position, long content) throws SQLException {
        sql.update("DELETE FROM outbox_correction WHERE log_position = ? AND lane_id = ?", position, lane);
        sql.update(
                "INSERT INTO outbox_correction (log_position, lane_id, content_position) VALUES (?, ?, ?)",
                position,
                lane,
                content);
    }

    /** Returns the corrected events from one position to another, by their positions. */
    public static Map<Long, Entries.Slot> of(Sql sql, long lane, long first, long last) throws SQLException {
        var slots = new HashMap<Long, Entries.Slot>();
        sql.each(
                OF_LANE,
                row -> slots.put(
                        row.getLong(1), new Entries.Slot(row.getLong(1), row.getLong(2), row.getInt(3), 0, false)),
                first,
                last,
                lane);
        return slots;
    }
}
