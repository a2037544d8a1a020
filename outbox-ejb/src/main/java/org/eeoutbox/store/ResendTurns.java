package org.eeoutbox.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.config.Route;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.State;

/** Claims, reads and settles a resend's batches. It has a cursor and a lease of its own, and never touches the live lane's. */
public final class ResendTurns {
    static final String FREE = "state = 'RUNNING' AND (free_at IS NULL OR free_at <= CURRENT_TIMESTAMP)";

    private static final String DUE = """
            SELECT l.topic, l.route_kind, l.destination, l.transport, l.converter, l.group_by, l.may_drop, r.id,
                   r.route_kind AS to_kind, r.destination AS to_name, r.cursor_position, r.last_position, r.batch_limit, r.stalls,
                   r.started_at
              FROM outbox_resend r JOIN outbox_lane l ON l.topic = r.topic
             WHERE %s ORDER BY free_at IS NOT NULL, free_at""".formatted(FREE);

    // One statement, so that an event that is being resolved is seen either as held or as resolved.
    private static final String FATES = """
            SELECT g.log_position, g.size_bytes, g.event_id, r.outcome, h.log_position IS NOT NULL AS is_held
              FROM outbox_log g
              LEFT JOIN outbox_held h ON h.log_position = g.log_position
              LEFT JOIN outbox_resolved r ON r.log_position = g.log_position
             WHERE g.log_position = ANY (?) AND g.replaces IS NULL ORDER BY g.log_position""";

    private static final String SETTLE = """
            UPDATE outbox_resend SET token = NULL, free_at = %s, cursor_position = ?, sent = sent + ?, skipped = skipped + ?,
                   batch_limit = ?, stalls = ?, error = ?,
                   state = CASE WHEN state = 'RUNNING' THEN ? ELSE state END
             WHERE id = ? AND token = ?""".formatted(Sql.LATER);

    private final Database database;

    /** The lane stands for the resend: its route has the resend's destination, and its head is the last position. */
    public record Due(long id, Instant startedAt, Lane lane) {}

    /** Once all of the batch is dealt with, the cursor goes to {@code through}. */
    public record Read(Batch batch, long through) {}

    private record Fate(Batches.Slot slot, UUID id, boolean wasHeld) {}

    ResendTurns(Database database) {
        this.database = database;
    }

    /** Those that have waited longest come first. */
    public List<Due> due() {
        return database.autoCommit(sql -> sql.list(DUE, row -> {
            Route live = Routes.of(row);
            var route = new Route(
                    Route.Kind.valueOf(row.getString("to_kind")),
                    row.getString("to_name"),
                    live.transport(),
                    live.converter(),
                    live.groupBy(),
                    live.mayDrop() && live.destination().equals(row.getString("to_name")));
            return new Due(
                    row.getLong("id"),
                    Sql.instant(row, "started_at"),
                    new Lane(
                            row.getString("topic"),
                            row.getLong("cursor_position"),
                            row.getLong("last_position"),
                            true,
                            false,
                            false,
                            row.getInt("batch_limit"),
                            row.getInt("stalls"),
                            0,
                            route));
        }));
    }

    public Optional<UUID> claim(Due due, Duration lease) {
        UUID token = UUID.randomUUID();
        int won = database.autoCommit(sql -> sql.update(
                "UPDATE outbox_resend SET token = ?, free_at = " + Sql.LATER
                        + " WHERE id = ? AND cursor_position = ? AND " + FREE,
                token,
                lease.toMillis(),
                due.id(),
                due.lane().cursor()));
        return won == 1 ? Optional.of(token) : Optional.empty();
    }

    /** A corrected event is read as its latest correction. It throws if retention was first. */
    public Read read(Lane lane, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            LogScan.Found found = new LogScan(sql, database.dialect(), new Scope(Set.of(lane.topic()), null, null))
                    .scan(lane.cursor(), lane.head(), maxEvents);
            var passes = new Passes(sql, database.dialect(), lane.topic(), lane.cursor() + 1, maxEvents + 1);
            var slots = new ArrayList<Batches.Slot>();
            for (Fate fate : sql.list(
                    FATES,
                    row -> fate(row, passes),
                    Sql.longs(found.slots().stream().map(LogScan.Slot::position).toList()))) {
                slots.add(fate.wasHeld() ? corrected(sql, fate) : fate.slot());
            }
            Log.requireWhole(sql, Set.of(lane.topic()), lane.cursor());
            List<Batches.Slot> taken = Batches.fitting(slots, Batches.Slot::size, maxBytes);
            return new Read(
                    new Batch(false, Batches.load(sql, taken)),
                    taken.size() < slots.size() ? taken.get(taken.size() - 1).position() : found.through());
        });
    }

    private static Fate fate(ResultSet row, Passes passes) throws SQLException {
        long position = row.getLong(1);
        String resolved = row.getString("outcome");
        State outcome = resolved == null
                ? passes.of(position).map(Passes.Pass::outcome).orElse(State.DISCARDED)
                : State.valueOf(resolved);
        boolean wanted = !row.getBoolean("is_held") && outcome != State.DISCARDED;
        var slot = new Batches.Slot(position, position, row.getInt(2), 0, wanted ? "WAITING" : "DISCARDED", null);
        return new Fate(slot, Sql.id(row), resolved != null);
    }

    private static Batches.Slot corrected(Sql sql, Fate fate) throws SQLException {
        Batches.Slot slot = fate.slot();
        return sql
                .list(
                        "SELECT log_position, size_bytes FROM outbox_log WHERE event_id = ? AND replaces = ?",
                        row -> new Batches.Slot(slot.position(), row.getLong(1), row.getInt(2), 0, slot.state(), null),
                        fate.id(),
                        slot.position())
                .stream()
                .max(Comparator.comparingLong(Batches.Slot::content))
                .orElse(slot);
    }

    /** Records a turn whose outcomes are all done. It changes nothing if the resend was taken over. */
    public void settle(Due due, UUID token, Read read, Settlement turn) {
        List<Outcome> done = turn.outcomes();
        long cursor = done.size() == read.batch().entries().size()
                ? read.through()
                : done.isEmpty()
                        ? due.lane().cursor()
                        : done.get(done.size() - 1).entry().position();
        long sent = done.stream()
                .filter(outcome -> outcome.entry().kind() == Entry.Kind.SEND)
                .count();
        Settlement.Stall stall = turn.stall();
        database.autoCommit(sql -> sql.update(
                SETTLE,
                stall == null ? 0 : stall.retryIn().toMillis(),
                cursor,
                sent,
                done.size() - sent,
                turn.batchLimit(),
                stall == null ? 0 : due.lane().stalls() + 1,
                stall == null ? null : stall.reason(),
                cursor == due.lane().head() ? "DONE" : "RUNNING",
                due.id(),
                token));
    }

    public void fail(Due due, UUID token, String error) {
        database.autoCommit(
                sql -> sql.update(SETTLE, 0, due.lane().cursor(), 0, 0, 1, 0, error, "FAILED", due.id(), token));
    }
}
