package org.eeoutbox.internal.resend;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Entries;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Passes;
import org.eeoutbox.internal.lane.Routes;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.log.LogScan;
import org.eeoutbox.internal.log.Sizes;
import org.eeoutbox.status.Resendable;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.State;

/** Finds, claims, reads and settles the lanes of resends. */
public final class ResendLanes {
    private static final Lease LEASE = new Lease("outbox_resend", "free_at");

    /** A condition on {@code outbox_resend} for those that are due. */
    public static final String FREE = "state = 'RUNNING' AND " + LEASE.isFree();

    private static final String DUE = """
            SELECT l.topic, l.route_kind, l.destination, l.transport, l.converter, l.group_by, l.may_drop, l.message_format,
                   l.consumer, r.id,
                   r.route_kind AS to_kind, r.destination AS to_name, r.cursor_position, r.last_position, r.batch_limit, r.stalls,
                   r.started_at
              FROM outbox_resend r JOIN outbox_lane l ON l.topic = r.topic
             WHERE %s ORDER BY free_at IS NOT NULL, free_at""".formatted(FREE);

    // One statement, so that an event that is being resolved is seen either as held or as resolved.
    private static final String FATES = """
            SELECT g.log_position, g.size_bytes, g.event_id, r.outcome, h.log_position IS NOT NULL AS is_held, g.erased_at
              FROM outbox_log g
              LEFT JOIN outbox_held h ON h.log_position = g.log_position AND h.target = ''
              LEFT JOIN outbox_resolved r ON r.log_position = g.log_position AND r.target = ''
             WHERE g.log_position = ANY (?) AND g.replaces IS NULL ORDER BY g.log_position""";

    private static final String SETTLE = """
            UPDATE outbox_resend SET token = NULL, free_at = %s, cursor_position = ?, sent = sent + ?, skipped = skipped + ?,
                   batch_limit = ?, stalls = ?, error = ?,
                   state = CASE WHEN state = 'RUNNING' THEN ? ELSE state END
             WHERE id = ? AND token = ?""".formatted(Sql.LATER);

    private final Database database;

    /** Once all of the batch is dealt with, the cursor goes to {@code through}. */
    public record Read(Batch batch, long through) {}

    private record Fate(Entries.Slot slot, UUID id, boolean wasHeld) {}

    public ResendLanes(Database database) {
        this.database = database;
    }

    /** Those that have waited longest come first. */
    public List<ResendLane> due() {
        return database.autoCommit(sql -> sql.list(DUE, row -> {
            Route live = Routes.of(row);
            var route = new Route(
                    Route.Kind.valueOf(row.getString("to_kind")),
                    row.getString("to_name"),
                    live.transport(),
                    live.converter(),
                    live.groupBy(),
                    live.mayDrop() && live.destination().equals(row.getString("to_name")),
                    live.format());
            return new ResendLane(
                    row.getLong("id"),
                    Sql.instant(row, "started_at"),
                    row.getString("topic"),
                    row.getLong("cursor_position"),
                    row.getLong("last_position"),
                    row.getInt("batch_limit"),
                    row.getInt("stalls"),
                    route);
        }));
    }

    Optional<UUID> claim(ResendLane lane, Duration lease) {
        var unmoved = new Where("id = ? AND cursor_position = ? AND state = 'RUNNING'", lane.id(), lane.cursor());
        return database.autoCommit(sql -> LEASE.take(sql, unmoved, lease, Map.of()));
    }

    void release(ResendLane lane, UUID token) {
        database.autoCommit(sql -> LEASE.release(sql, new Where("id = ?", lane.id()), token));
    }

    /** A corrected event is read as its latest correction. It throws if retention was first. */
    public Read read(ResendLane lane, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            LogScan.Found found = scan(sql, lane.topic(), lane.cursor(), lane.end(), maxEvents);
            var slots = new ArrayList<Entries.Slot>();
            for (Fate fate : fates(sql, lane.topic(), lane.cursor(), found, maxEvents)) {
                slots.add(fate.wasHeld() ? corrected(sql, fate) : fate.slot());
            }
            Log.requireWhole(sql, Set.of(lane.topic()), lane.cursor());
            List<Entries.Slot> taken = Sizes.fitting(slots, Entries.Slot::size, maxBytes);
            return new Read(
                    new Batch(Entries.load(sql, taken)),
                    taken.size() < slots.size() ? taken.get(taken.size() - 1).position() : found.through());
        });
    }

    Resendable count(Sql sql, String topic, long from, long to) throws SQLException {
        LogScan.Found found = scan(sql, topic, from - 1, to, Resendable.MAX_COUNTED);
        long events = fates(sql, topic, from - 1, found, Resendable.MAX_COUNTED).stream()
                .filter(fate -> "WAITING".equals(fate.slot().state()))
                .count();
        return new Resendable(from, to, events, found.through() < to);
    }

    private LogScan.Found scan(Sql sql, String topic, long after, long end, int maxEvents) throws SQLException {
        return new LogScan(sql, database.dialect(), new Scope(Set.of(topic), null, null)).scan(after, end, maxEvents);
    }

    private List<Fate> fates(Sql sql, String topic, long after, LogScan.Found found, int maxEvents)
            throws SQLException {
        var passes = new Passes(sql, database.dialect(), topic, after + 1, maxEvents + 1);
        return sql.list(
                FATES,
                row -> fate(row, passes),
                Sql.longs(found.slots().stream().map(LogScan.Slot::position).toList()));
    }

    private static Fate fate(ResultSet row, Passes passes) throws SQLException {
        long position = row.getLong(1);
        String resolved = row.getString("outcome");
        State outcome = resolved == null
                ? passes.of(position).map(Passes.Pass::outcome).orElse(State.DISCARDED)
                : State.valueOf(resolved);
        boolean wanted = !row.getBoolean("is_held") && row.getObject("erased_at") == null && outcome != State.DISCARDED;
        var slot = new Entries.Slot(position, position, row.getInt(2), 0, wanted ? "WAITING" : "DISCARDED", null);
        return new Fate(slot, Sql.id(row), resolved != null);
    }

    private static Entries.Slot corrected(Sql sql, Fate fate) throws SQLException {
        Entries.Slot slot = fate.slot();
        return sql
                .list(
                        "SELECT log_position, size_bytes FROM outbox_log WHERE event_id = ? AND replaces = ? AND origin IS NULL",
                        row -> new Entries.Slot(slot.position(), row.getLong(1), row.getInt(2), 0, slot.state(), null),
                        fate.id(),
                        slot.position())
                .stream()
                .max(Comparator.comparingLong(Entries.Slot::content))
                .orElse(slot);
    }

    /** Records a turn whose outcomes are all done. It changes nothing if the resend was taken over. */
    void settle(ResendLane lane, UUID token, Read read, Settlement turn) {
        List<Outcome> done = turn.outcomes();
        long cursor =
                turn.stall() == null && done.size() == read.batch().entries().size()
                        ? read.through()
                        : done.isEmpty()
                                ? lane.cursor()
                                : done.get(done.size() - 1).entry().position();
        long sent = done.stream().filter(Outcome::wasSent).count();
        Settlement.Stall stall = turn.stall();
        database.autoCommit(sql -> sql.update(
                SETTLE,
                stall == null ? 0 : stall.retryIn().toMillis(),
                cursor,
                sent,
                done.size() - sent,
                turn.batchLimit(),
                stall == null ? 0 : lane.stalls() + 1,
                stall == null ? null : stall.reason(),
                cursor == lane.end() ? "DONE" : "RUNNING",
                lane.id(),
                token));
    }

    void fail(ResendLane lane, UUID token, String error) {
        database.autoCommit(sql -> sql.update(SETTLE, 0, lane.cursor(), 0, 0, 1, 0, error, "FAILED", lane.id(), token));
    }
}
