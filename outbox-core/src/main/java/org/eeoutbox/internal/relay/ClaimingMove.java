package org.eeoutbox.internal.relay;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.Batches;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.DueLane;
import org.eeoutbox.internal.lane.DueQueries;
import org.eeoutbox.internal.lane.Entries;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.NextTurn;
import org.eeoutbox.internal.lane.ReadAhead;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.log.Moved;
import org.eeoutbox.internal.node.Clock;

/** A move that, in the same statement, claims the lanes that had nothing else to send, and returns their events. */
final class ClaimingMove {
    /** These bytes are in memory before their turn has its share of it. */
    private static final int MAX_RETURNED = 256 << 10;

    // All but the function sees the tables as they were before the move. So a lane with nothing due has exactly
    // the moved events to send, unless the head shows that another move came between. By its ctid, a lane that
    // has changed meanwhile is not found.
    private static final String STATEMENT = """
            WITH moved AS MATERIALIZED (SELECT * FROM outbox_move(?, ?, ?)),
            claimed AS (
                UPDATE outbox_lane l SET token = ?, node = ?, lease_until = %1$s WHERE ctid = ANY (ARRAY(
                    SELECT ctid FROM outbox_lane l
                     WHERE topic = ANY (ARRAY(SELECT DISTINCT topic FROM moved WHERE topic IS NOT NULL)) AND id + 0 = ANY (?)
                       AND (SELECT MIN(log_position) - 1 FROM moved) = (SELECT last_position FROM outbox_head WHERE id = 1)
                       AND stalls = 0 AND %2$s AND NOT (%3$s)
                     LIMIT ? FOR UPDATE SKIP LOCKED))
                RETURNING l.*, (SELECT MAX(log_position) FROM moved) AS head, TRUE AS log_due, %4$s AS held_due, %5$s AS holds)
            SELECT COALESCE(m.topic, l.topic) AS topic, m.*, l.*
              FROM (SELECT * FROM moved WHERE topic IS NULL OR topic IN (SELECT topic FROM claimed)) m
                   FULL JOIN claimed l ON FALSE""";

    private final Database database;
    private final Move move;
    private final Batches batches;
    private final Settings settings;
    private final Clock clock;
    private final String statement;

    /** The lanes that a move may claim, and how many of them. */
    record Wanted(List<Long> lanes, int most) {}

    record Result(Moved moved, List<NextTurn> claimed) {}

    ClaimingMove(Database database, Batches batches, Settings settings, Clock clock) {
        this.database = database;
        this.batches = batches;
        this.settings = settings;
        this.clock = clock;
        move = new Move(database);
        Dialect dialect = database.dialect();
        statement =
                STATEMENT.formatted(Sql.LATER, DueQueries.FREE, dialect.logDue(), dialect.heldDue(), DueQueries.HOLDS);
    }

    Result runQueued(int maxEvents, long maxBytes) {
        return new Result(move.runQueued(maxEvents, maxBytes), List.of());
    }

    long head() {
        return database.autoCommit(Head::read);
    }

    /** It claims nothing in a backlog, or where the move is not one statement. */
    Result run(int maxEvents, long maxBytes, Wanted wanted) {
        if (wanted.lanes().isEmpty() || !database.dialect().hasMoveFunction()) {
            return new Result(move.run(maxEvents, maxBytes), List.of());
        }
        UUID token = UUID.randomUUID();
        long claimedAt = clock.nanos();
        List<Object> rows = database.autoCommit(sql -> database.dialect()
                .listMoving(
                        sql,
                        statement,
                        ClaimingMove::read,
                        maxEvents,
                        maxBytes,
                        Math.min(MAX_RETURNED, settings.relay().batchBytes()),
                        token,
                        settings.node(),
                        settings.relay().lease().toMillis(),
                        Sql.longs(wanted.lanes()),
                        wanted.most()));
        List<NextTurn> claimed = only(DueLane.class, rows)
                .map(due -> turn(new Claim(due, token, claimedAt), rows))
                .toList();
        return new Result(only(Moved.class, rows).findAny().orElseThrow(), claimed);
    }

    private NextTurn turn(Claim claim, List<Object> rows) {
        Lane lane = claim.lane();
        List<Entry> events = only(Entry.class, rows)
                .filter(entry -> entry.event().topic().equals(lane.topic()))
                .sorted(Comparator.comparingLong(Entry::position))
                .toList();
        var batch = new ReadAhead(lane.cursor(), lane.revision(), () -> batches.batchOf(claim.due(), events));
        return new NextTurn(claim, true, batch);
    }

    private static Object read(ResultSet row) throws SQLException {
        if (row.getLong("log_position") > 0) {
            return Entries.entry(row);
        }
        return row.getString("topic") == null ? Move.moved(row) : DueLane.of(row);
    }

    private static <T> Stream<T> only(Class<T> kind, List<Object> rows) {
        return rows.stream().filter(kind::isInstance).map(kind::cast);
    }
}
