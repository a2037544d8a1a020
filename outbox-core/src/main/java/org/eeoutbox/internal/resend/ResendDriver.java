package org.eeoutbox.internal.resend;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Batches;
import org.eeoutbox.internal.lane.Blame;
import org.eeoutbox.internal.lane.BrokerSender;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.DueLane;
import org.eeoutbox.internal.lane.Entries;
import org.eeoutbox.internal.lane.Entry;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.LaneDriver;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.lane.Watchdog;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.Resend;
import org.jspecify.annotations.Nullable;

/** Sends a range of a topic again. A resend parks nothing: it skips what is malformed, and waits at what is rejected. */
public record ResendDriver(Database database, BrokerSender sender) implements LaneDriver {
    public static final Blame BLAME = (entry, error, hopeless) ->
            hopeless ? Optional.of(new Outcome.Done(entry.as(Entry.Kind.SKIP))) : Optional.empty();

    private static final String RECORD = """
            UPDATE outbox_resend SET skipped = skipped + ?, error = ?, state = CASE WHEN state = 'RUNNING' THEN ? ELSE state END
             WHERE lane_id = ?""";

    @Override
    public Optional<String> obstacle(Lane lane) {
        return sender.obstacle(lane);
    }

    @Override
    public Batch read(Batches log, DueLane due, long after, int maxEvents, long maxBytes) {
        Lane lane = due.lane();
        return database.transaction(sql -> {
            var next = ResendRange.next(
                    sql,
                    database.dialect(),
                    lane.topic(),
                    lane.target(),
                    after,
                    row(sql, lane).to(),
                    maxEvents);
            try {
                Log.requireWhole(sql, Set.of(lane.topic()), after);
            } catch (HistoryGone gone) {
                record(sql, lane, Resend.Stage.FAILED, 0, gone.getMessage());
                return Batch.ofLog(List.of());
            }
            List<Entry> entries = Entries.load(sql, next.slots(), maxBytes);
            return entries.size() < next.slots().size() ? Batch.ofLog(entries) : Batch.ofLog(entries, next.through());
        });
    }

    @Override
    public Settlement deliver(Claim claim, Batch batch, Watchdog watchdog, Runnable whileWaiting) {
        Lane lane = claim.lane();
        Resend resend = database.autoCommit(sql -> row(sql, lane));
        // A restore can give a resend's number out again, but not with its time.
        String idSuffix =
                "#" + resend.id() + "." + Long.toString(resend.startedAt().toEpochMilli(), Character.MAX_RADIX);

        Settlement turn = sender.send(
                claim, batch, watchdog, new BrokerSender.Options(idSuffix, true, BLAME, time -> {}, whileWaiting));
        Resend.Stage stage = batch.cursorAfter(lane, turn) == resend.to() ? Resend.Stage.DONE : Resend.Stage.RUNNING;
        long skipped =
                turn.outcomes().stream().filter(outcome -> !outcome.wasSent()).count();
        String error = turn.stall() == null ? null : turn.stall().reason();
        return resend.state() == Resend.Stage.FAILED
                ? turn
                : turn.with(sql -> record(sql, lane, stage, skipped, error));
    }

    private static Resend row(Sql sql, Lane lane) throws SQLException {
        return Resends.where(sql, "l.id = ?", lane.id()).get(0);
    }

    private static void record(Sql sql, Lane lane, Resend.Stage stage, long skipped, @Nullable String error)
            throws SQLException {
        if (stage != Resend.Stage.RUNNING) {
            Resends.endLane(sql, lane.id());
        }
        sql.update(RECORD, skipped, error, stage.name(), lane.id());
    }
}
