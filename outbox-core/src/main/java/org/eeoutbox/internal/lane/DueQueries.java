package org.eeoutbox.internal.lane;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;

/** Finds the lanes that have something to deliver. */
public final class DueQueries {
    /** A condition for the lanes that can be claimed. */
    public static final String FREE = Stall.MAY_RUN + " AND " + Lease.FREE;

    /** Whether {@code outbox_lane l} has any held row. */
    public static final String HOLDS = """
            (SELECT h.log_position FROM outbox_held h WHERE h.lane_id = l.id
              ORDER BY h.lane_id, h.event_key, h.log_position LIMIT 1) IS NOT NULL""";

    /** Longer than a tick. */
    private static final long OTHERS_FIRST_MILLIS = 1200;

    private static final String DUE = """
            SELECT l.*, (SELECT last_position FROM outbox_head WHERE id = 1) AS head, %s AS log_due, %s AS held_due, %s AS holds
              FROM outbox_lane l WHERE\s""";

    // The two queries of lanes divide them by their index, so that a tick does not read the stalled ones that are
    // resting.
    private static final String WORK = """
            SELECT (SELECT seq FROM %1$s LIMIT 1) IS NOT NULL
                OR (SELECT seq FROM outbox_pending WHERE %2$s ORDER BY wait_until, seq LIMIT 1) IS NOT NULL,
                   (SELECT l.id FROM outbox_lane l WHERE retry_at IS NULL AND %4$s LIMIT 1) IS NOT NULL
                OR (SELECT l.id FROM outbox_lane l WHERE %3$s AND %4$s ORDER BY retry_at LIMIT 1) IS NOT NULL,
                   (SELECT COUNT(challenged_at) FROM outbox_broker) > 0,
                   COALESCE((SELECT last_position FROM outbox_head WHERE id = 1), -1)""";

    private final Database database;
    private final String work;
    private final String all;
    private final String retries;
    private final String one;
    private final String kept;

    /**
     * Which kinds of work are due.
     *
     * @param challenge whether a node with another broker has asked if ours is still used
     * @param head the log's last position, or -1 if its row is gone
     */
    public record Work(boolean move, boolean lanes, boolean challenge, long head) {}

    /** A lane that is due for another attempt, and since when. */
    public record Retry(DueLane lane, Instant dueAt) {}

    public DueQueries(Database database) {
        this.database = database;
        Dialect dialect = database.dialect();
        // A lane with an end needs a last turn to reach it, whether or not an event is left.
        String hasWork = " AND (%s OR %s OR end_position IS NOT NULL)".formatted(dialect.logDue(), dialect.heldDue());
        String select = DUE.formatted(dialect.logDue(), dialect.heldDue(), HOLDS);
        String due = select + FREE + hasWork;
        work = WORK.formatted(dialect.promptRows(), Sql.isDue("wait_until"), Sql.isDue("retry_at"), FREE + hasWork);
        all = due + " AND retry_at IS NULL ORDER BY l.topic, l.id";
        retries = due + " AND retry_at > ? AND retry_at <= CURRENT_TIMESTAMP ORDER BY retry_at LIMIT ?";
        one = due + " AND l.id = ? AND (retry_at IS NULL OR node <> ? OR retry_at <= " + Sql.LATER + ")";
        kept = select + Stall.MAY_RUN + hasWork + " AND l.id = ? AND token = ?";
    }

    /** The one statement that an idle node runs at each tick. */
    public Work work() {
        return database.autoCommit(sql -> sql.listUnprepared(
                        work, row -> new Work(row.getBoolean(1), row.getBoolean(2), row.getBoolean(3), row.getLong(4))))
                .get(0);
    }

    /** Returns every lane that could be claimed now, but for the {@link #retries}. */
    public List<DueLane> all() {
        return database.autoCommit(sql -> sql.listUnprepared(all, DueLane::of));
    }

    /** Returns the next stalled or yielded lanes that fell due after a time. */
    public List<Retry> retries(Instant after, int limit) {
        return list(retries, row -> new Retry(DueLane.of(row), Sql.instant(row, "retry_at")), after, limit);
    }

    /** A lane that this node has left stalled, or has yielded, is due for the others first. */
    public Optional<DueLane> one(long lane, String node) {
        return list(one, DueLane::of, lane, node, -OTHERS_FIRST_MILLIS).stream().findAny();
    }

    /** Reads a lane that this node has kept. Returns nothing if it has been paused, has nothing due, or was taken over. */
    Optional<Claim> refresh(Claim claim) {
        return list(kept, DueLane::of, claim.lane().id(), claim.token()).stream()
                .findAny()
                .map(due -> new Claim(due, claim.token(), claim.claimedAt()));
    }

    private <T> List<T> list(String query, Sql.Mapper<T> mapper, Object... values) {
        return database.autoCommit(sql -> database.dialect().listGuarded(sql, query, mapper, values));
    }
}
