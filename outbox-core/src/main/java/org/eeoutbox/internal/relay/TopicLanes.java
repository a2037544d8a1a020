package org.eeoutbox.internal.relay;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.LaneRow;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.resend.ResendLanes;
import org.jspecify.annotations.Nullable;

/** Finds, claims and settles the lanes of topics' destinations and consumers. */
public final class TopicLanes {
    /** Longer than a tick. */
    private static final long OTHERS_FIRST_MILLIS = 1200;

    private static final Lease LEASE = LaneRow.LEASE;

    static final String FREE = LaneRow.ACTIVE + " AND " + LEASE.isFree();
    /** Whether {@code outbox_lane l} has any held row. */
    static final String HOLDS = """
            (SELECT h.log_position FROM outbox_held h WHERE h.topic = l.topic
              ORDER BY h.topic, h.event_key, h.log_position LIMIT 1) IS NOT NULL""";

    private static final String DUE = """
            SELECT l.*, (SELECT last_position FROM outbox_head WHERE id = 1) AS head, %1$s AS log_due, %2$s AS held_due, %4$s AS holds
              FROM outbox_lane l WHERE %3$s AND (%1$s OR %2$s)""";

    private static final String WORK = """
            SELECT (SELECT seq FROM %1$s LIMIT 1) IS NOT NULL
                OR (SELECT seq FROM outbox_pending WHERE %2$s ORDER BY wait_until, seq LIMIT 1) IS NOT NULL,
                   (SELECT l.topic FROM outbox_lane l WHERE %3$s AND %5$s LIMIT 1) IS NOT NULL
                OR (SELECT l.topic FROM outbox_lane l WHERE %4$s AND %5$s ORDER BY retry_at LIMIT 1) IS NOT NULL,
                   (SELECT COUNT(*) FROM outbox_resend WHERE %6$s) > 0,
                   (SELECT COUNT(challenged_at) FROM outbox_broker) > 0,
                   COALESCE((SELECT last_position FROM outbox_head WHERE id = 1), -1)""";
    // These two divide the lanes by their index, so that a tick does not read the stalled ones that are resting.
    private static final String NOT_RESTING = "retry_at IS NULL";
    private static final String RESTED = Sql.isDue("retry_at");
    private static final String SETTLE = """
            UPDATE outbox_lane SET token = CAST(? AS UUID), lease_until = %1$s, cursor_position = ?, batch_limit = ?, stalls = ?,
                   stalled_since = CASE WHEN ? THEN COALESCE(stalled_since, CURRENT_TIMESTAMP) END,
                   stall_reason = ?, retry_at = %1$s, sent = sent + ?, repeats = repeats + ?, turned_at = CURRENT_TIMESTAMP
             WHERE topic = ? AND token = ?""".formatted(Sql.LATER);

    private static final String PASSED = """
            INSERT INTO outbox_passed (topic, log_position, passed_at, outcome)
            SELECT topic, cursor_position, CURRENT_TIMESTAMP, CASE WHEN route_kind = 'NONE' THEN 'LOGGED' ELSE 'SENT' END""";

    private final Database database;
    private final @Nullable String settleAndPass;
    private final String allDue;
    private final String retries;
    private final String oneDue;
    private final String stillDue;
    private final String work;

    /**
     * Which kinds of work are due.
     *
     * @param challenge whether a node with another broker has asked if ours is still used
     * @param head the log's last position, or -1 if its row is gone
     */
    public record Work(boolean move, boolean lanes, boolean resends, boolean challenge, long head) {}

    /** A stalled lane that is due for another attempt, and since when. */
    public record Retry(TopicLane lane, Instant dueAt) {}

    /** Its token is new, so that a turn which has lost the answer to its record cannot record another result. */
    record Further(UUID token, Duration length) {}

    public TopicLanes(Database database) {
        this.database = database;
        settleAndPass = database.dialect().insertFromUpdate(PASSED, SETTLE).orElse(null);
        String logDue = database.dialect().logDue();
        String heldDue = database.dialect().heldDue();
        work = WORK.formatted(
                database.dialect().promptRows(),
                Sql.isDue("wait_until"),
                NOT_RESTING,
                RESTED,
                "%s AND (%s OR %s)".formatted(FREE, logDue, heldDue),
                ResendLanes.FREE);
        String due = DUE.formatted(logDue, heldDue, FREE, HOLDS);
        stillDue = DUE.formatted(logDue, heldDue, LaneRow.ACTIVE + " AND l.topic = ? AND token = ?", HOLDS);
        allDue = due + " AND " + NOT_RESTING + " ORDER BY topic";
        retries = due + " AND retry_at > ? AND retry_at <= CURRENT_TIMESTAMP ORDER BY retry_at LIMIT ?";
        oneDue = due + " AND l.topic = ? AND (retry_at IS NULL OR node <> ? OR retry_at <= " + Sql.LATER + ")";
    }

    /** The one statement that an idle node runs. */
    public Work work() {
        return database.autoCommit(sql -> sql.listUnprepared(
                        work,
                        row -> new Work(
                                row.getBoolean(1),
                                row.getBoolean(2),
                                row.getBoolean(3),
                                row.getBoolean(4),
                                row.getLong(5))))
                .get(0);
    }

    /** Returns every lane that could be claimed now, but for the {@link #retries}. */
    public List<TopicLane> due() {
        return database.autoCommit(sql -> sql.listUnprepared(allDue, TopicLanes::lane));
    }

    /** Returns the next stalled lanes that fell due after a time. */
    public List<Retry> retries(Instant after, int limit) {
        return database.autoCommit(sql -> database.dialect()
                .listGuarded(sql, retries, row -> new Retry(lane(row), Sql.instant(row, "retry_at")), after, limit));
    }

    /** A lane that this node has left stalled is due for the others first, since they may be able to reach its broker. */
    public Optional<TopicLane> due(String key, String node) {
        return database
                .autoCommit(sql ->
                        database.dialect().listGuarded(sql, oneDue, TopicLanes::lane, key, node, -OTHERS_FIRST_MILLIS))
                .stream()
                .findAny();
    }

    /** Reads a lane that this node has kept. Returns nothing if it has been paused, has nothing due, or was taken over. */
    Optional<Claim> refresh(Claim kept) {
        return database
                .autoCommit(sql -> database.dialect()
                        .listGuarded(
                                sql, stillDue, TopicLanes::lane, kept.lane().key(), kept.token()))
                .stream()
                .findAny()
                .map(lane -> new Claim(lane, kept.token(), kept.node()));
    }

    /** Returns nothing if another node has claimed the lane or moved its cursor since it was read. */
    public Optional<Claim> claim(TopicLane lane, String node, Duration lease) {
        var unmoved = new Where(
                "topic = ? AND cursor_position = ? AND erasures = ? AND " + LaneRow.ACTIVE,
                lane.key(),
                lane.cursor(),
                lane.erasures());
        return database.autoCommit(sql -> LEASE.take(sql, unmoved, lease, Map.of("node", node)))
                .map(token -> new Claim(lane, token, node));
    }

    /** Records a turn and frees the lane, atomically. Returns false, and changes nothing, if the lane was taken over. */
    public boolean settle(Claim claim, boolean fromHeld, Settlement turn) {
        return settle(claim, fromHeld, turn, null);
    }

    /** With a further lease, the lane is claimed again instead of being freed. */
    boolean settle(Claim claim, boolean fromHeld, Settlement turn, @Nullable Further further) {
        if (settleAndPass != null && !fromHeld && turn.outcomes().stream().allMatch(Outcome.Done.class::isInstance)) {
            // A crash of the database can take back this record, and the batch is then sent again, as after a
            // crash a moment earlier. The next claim saves it, so that is never more than one batch.
            String statement =
                    settleAndPass + (further == null ? database.dialect().withoutWaitingForDisk() : "");
            return database.autoCommit(sql -> settleLane(sql, statement, claim, fromHeld, turn, further));
        }
        return database.transaction(sql -> {
            boolean owner = settleLane(sql, settleAndPass, claim, fromHeld, turn, further);
            if (owner) {
                new HeldRows(database.dialect()).record(sql, claim, fromHeld, turn);
            }
            return owner;
        });
    }

    /** Frees the lane and records nothing. */
    public void release(Claim claim) {
        database.autoCommit(
                sql -> LEASE.release(sql, new Where("topic = ?", claim.lane().key()), claim.token()));
    }

    private static boolean settleLane(
            Sql sql,
            @Nullable String settleAndPass,
            Claim claim,
            boolean fromHeld,
            Settlement turn,
            @Nullable Further further)
            throws SQLException {
        TopicLane lane = claim.lane();
        List<Outcome> outcomes = turn.outcomes();
        long cursor = fromHeld || outcomes.isEmpty()
                ? lane.cursor()
                : outcomes.get(outcomes.size() - 1).entry().position();
        Settlement.Stall stall = turn.stall();
        List<Outcome.Done> sent = outcomes.stream()
                .flatMap(outcome -> outcome instanceof Outcome.Done done ? Stream.of(done) : Stream.empty())
                .filter(done -> done.wasSent() && lane.route().kind() != Route.Kind.NONE)
                .toList();
        boolean passes = cursor != lane.cursor();
        int updated = sql.update(
                passes && settleAndPass != null ? settleAndPass : SETTLE,
                further == null ? null : further.token(),
                further == null ? null : further.length().toMillis(),
                cursor,
                turn.batchLimit(),
                stall == null ? 0 : lane.stalls() + 1,
                stall != null,
                stall == null ? null : stall.reason(),
                stall == null ? null : stall.retryIn().toMillis(),
                sent.size(),
                sent.stream().filter(Outcome.Done::repeat).count(),
                lane.key(),
                claim.token());
        if (updated == 1 && passes && settleAndPass == null) {
            sql.update(PASSED + " FROM outbox_lane WHERE topic = ?", lane.key());
        }
        return updated == 1;
    }

    static TopicLane lane(ResultSet row) throws SQLException {
        int batchLimit = row.getInt("batch_limit");
        LaneRow stored = LaneRow.of(row);
        return new TopicLane(
                stored.name(),
                stored.cursor(),
                row.getLong("head"),
                row.getBoolean("log_due"),
                row.getBoolean("held_due"),
                row.getBoolean("holds"),
                batchLimit == 0 ? Integer.MAX_VALUE : batchLimit,
                row.getInt("stalls"),
                row.getLong("erasures"),
                stored.route(),
                stored.types());
    }
}
