package org.eeoutbox.internal.lane;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.node.Clock;
import org.jspecify.annotations.Nullable;

/** Claims, renews, settles and stalls the lanes of every kind, for one node. */
public record LaneLeases(Database database, String node, Duration length, Clock clock) {
    private static final Lease LEASE = new Lease("outbox_lane");
    private static final String PASSED = """
            INSERT INTO outbox_passed (lane_id, log_position, passed_at, outcome)
            SELECT id, cursor_position, CURRENT_TIMESTAMP,""";

    /** Returns nothing if another node has claimed the lane, or it has changed since it was read. */
    public Optional<Claim> claim(DueLane due) {
        Lane lane = due.lane();
        Claim claim = renewal(due);
        Where unchanged = row(lane)
                .and("cursor_position = ? AND revision = ? AND " + Stall.MAY_RUN, lane.cursor(), lane.revision());
        Assignments taken = Lease.heldBy(claim.token(), length).set("node = ?", node);
        return database.autoCommit(sql -> LEASE.take(sql, unchanged, taken)) ? Optional.of(claim) : Optional.empty();
    }

    /** A claim for {@link #settle} to store. Its token is new, so that a turn which has lost the answer cannot record another result. */
    Claim renewal(DueLane due) {
        return new Claim(due, UUID.randomUUID(), clock.nanos());
    }

    /**
     * Records a turn, and frees the lane or renews its lease, atomically. Returns false, and changes nothing, if the lane
     * was taken over.
     */
    public boolean settle(Claim claim, Batch batch, Settlement turn, @Nullable Claim renewal) {
        Lane lane = claim.lane();
        long cursor = batch.cursorAfter(lane, turn);
        Assignments changes = changes(lane, cursor, turn, renewal);
        String pass = PASSED + " '" + lane.delivered() + "'";
        Dialect dialect = database.dialect();
        boolean together =
                cursor != lane.cursor() && dialect.insertFromUpdate(pass, "").isPresent();
        boolean alone = together && turn.isAllDone() && turn.extra() == null;
        // A crash of the database can take back a record that did not wait for the disk, and the batch is then sent
        // again. The next claim saves the record, so that is never more than one batch.
        String ending = alone && renewal == null ? dialect.withoutWaitingForDisk() : "";
        UnaryOperator<String> statement =
                update -> together ? dialect.insertFromUpdate(pass, update).orElseThrow() + ending : update;
        Database.Work<Boolean> write = sql -> LEASE.write(sql, row(lane), claim.token(), changes, statement);
        if (alone) {
            return database.autoCommit(write);
        }
        return database.transaction(sql -> {
            if (!write.run(sql)) {
                return false;
            }
            if (cursor != lane.cursor() && !together) {
                sql.update(pass + " FROM outbox_lane WHERE id = ?", lane.id());
            }
            new HeldRows(dialect).record(sql, lane, node, batch.fromHeld(), turn.outcomes());
            if (turn.extra() != null) {
                turn.extra().write(sql);
            }
            return true;
        });
    }

    private Assignments changes(Lane lane, long cursor, Settlement turn, @Nullable Claim renewal) {
        List<Outcome> sent = lane.endsInLog()
                ? List.of()
                : turn.outcomes().stream().filter(Outcome::wasSent).toList();
        long repeats =
                sent.stream().filter(one -> ((Outcome.Done) one).repeat()).count();
        Assignments changes = (renewal == null ? Lease.heldBy(null, null) : Lease.heldBy(renewal.token(), length))
                .set("cursor_position = ?, batch_limit = ?, turned_at = CURRENT_TIMESTAMP", cursor, turn.batchLimit())
                .set("sent = sent + ?, repeats = repeats + ?", sent.size(), repeats);
        if (turn.stall() != null) {
            return turn.stall().stored(changes);
        }
        if (!turn.yields()) {
            return Stall.cleared(changes);
        }
        // The stall of the node that takes the next event stays in sight.
        return (turn.outcomes().isEmpty() ? changes : Stall.ended(changes)).set("retry_at = CURRENT_TIMESTAMP");
    }

    /** Frees the lane and records nothing. */
    public void release(Claim claim) {
        database.autoCommit(sql -> LEASE.release(sql, row(claim.lane()), claim.token()));
    }

    /** Notes that lanes wait for their turns on this node, so that the status does not take them for unattended. */
    public void attend(List<Long> lanes) {
        // It waits for no lock, and so cannot deadlock with an erasure.
        String free = "SELECT id FROM outbox_lane WHERE id = ANY (?) FOR UPDATE SKIP LOCKED";
        if (!lanes.isEmpty()) {
            database.transaction(sql -> sql.update(
                    "UPDATE outbox_lane SET turned_at = CURRENT_TIMESTAMP WHERE id = ANY (?)",
                    Sql.longs(sql.list(free, row -> row.getLong(1), Sql.longs(lanes)))));
        }
    }

    private static Where row(Lane lane) {
        return new Where("id = ?", lane.id());
    }
}
