package org.eeoutbox.internal.scheduled;

import java.sql.SQLException;
import java.util.List;
import java.util.TreeSet;
import java.util.UUID;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;

/**
 * The application's own cancelling of a delayed event.
 *
 * <p>The row's lock picks the winner, and neither side waits for the other: the move passes over a delayed row that is
 * locked, and this leaves alone one that the move may have.
 */
public final class Cancellation {
    private final Database database;

    public Cancellation(Database database) {
        this.database = database;
    }

    /** Deletes the event in the caller's transaction, and each repeat of it. Returns whether that was in time. */
    public boolean cancel(UUID id) {
        return database.joined(sql -> {
            List<Long> found = notDue(sql, id);
            if (found.isEmpty()) {
                return false;
            }
            var rows = new TreeSet<>(database.dialect().lockPending(sql, found));
            if (rows.size() < found.size()) {
                // The move takes only what is due. So these are with another canceller, whose outcome decides.
                rows.addAll(notDue(sql, id));
            }
            int deleted = 0;
            for (long seq : rows) {
                deleted += sql.update("DELETE FROM outbox_pending WHERE seq = ?", seq);
            }
            return deleted >= found.size();
        });
    }

    // It takes no lock. At REPEATABLE READ, InnoDB would also lock the gaps into which others publish.
    private List<Long> notDue(Sql sql, UUID id) throws SQLException {
        return sql.list(
                "SELECT seq FROM outbox_pending WHERE CAST(event_id AS UUID) = ? AND wait_until > "
                        + database.dialect().statementTime(),
                row -> row.getLong(1),
                id);
    }
}
