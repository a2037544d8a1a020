package org.eeoutbox.internal.control;

import java.sql.SQLException;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;

/** What has come of an action that needs a lane to itself. */
public sealed interface Change {
    record Done(long events) implements Change {}

    /** It is neither stalled nor paused. */
    record Flowing() implements Change {}

    /** A node has the lane. Taking it away would lose the record of what that node is delivering. */
    record Busy() implements Change {}

    /** Runs an action on the lane as it is under its lock, unless a node has it. The action returns a number of events. */
    static Change betweenTurns(Sql sql, Lane lane, Action action) throws SQLException {
        Lane locked = Lanes.lock(sql, new Where("id = ?", lane.id())).get(0);
        return sql.number("SELECT COUNT(*) FROM outbox_lane WHERE id = ? AND " + Lease.FREE, lane.id()) == 0
                ? new Busy()
                : new Done(action.apply(locked));
    }

    interface Action {
        long apply(Lane lane) throws SQLException;
    }
}
