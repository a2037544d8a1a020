package org.eeoutbox.store;

import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.Step;

/** The lease under which one node archives and removes, and how far the archive reaches. */
public final class Upkeep {
    private final Database database;

    /** A month of the log, in UTC: the events after one position, up to another. */
    public record Month(YearMonth name, long after, long through) {}

    Upkeep(Database database) {
        this.database = database;
    }

    /** Refuses a role that may not delete. */
    public void checkGrants() {
        List<String> missing = database.autoCommit(sql -> database.dialect().missingGrants(sql, Grants.RETENTION));
        if (!missing.isEmpty()) {
            throw new OutboxException(
                    "The database role lacks rights that outbox.history needs. Grant it " + String.join("; ", missing));
        }
    }

    /** Takes or renews the lease. */
    public boolean hold(UUID token, Duration lease) {
        return database.autoCommit(sql -> sql.update(
                        "UPDATE outbox_history SET token = ?, lease_until = " + Sql.LATER
                                + " WHERE token IS NULL OR token = ? OR lease_until < CURRENT_TIMESTAMP",
                        token,
                        lease.toMillis(),
                        token))
                == 1;
    }

    public void release(UUID token) {
        database.autoCommit(sql -> sql.update("UPDATE outbox_history SET token = NULL WHERE token = ?", token));
    }

    /** The database's time. */
    public Instant time() {
        return database.autoCommit(Sql::time);
    }

    public long lastBefore(Instant time) {
        return database.transaction(sql -> Log.lastBefore(sql, time));
    }

    /** The first month that has not been archived, if it ended by a time. */
    public Optional<Month> nextMonth(Instant cold) {
        return database.transaction(sql -> {
            long after = sql.number("SELECT archived_through FROM outbox_history");
            Optional<Log.Stamp> first = Log.firstAfter(sql, after);
            if (first.isEmpty()) {
                return Optional.empty();
            }
            YearMonth month = YearMonth.from(first.get().loggedAt().atOffset(ZoneOffset.UTC));
            Instant end = month.plusMonths(1).atDay(1).atStartOfDay().toInstant(ZoneOffset.UTC);
            return end.isAfter(cold)
                    ? Optional.empty()
                    : Optional.of(new Month(month, first.get().position() - 1, Log.lastBefore(sql, end)));
        });
    }

    /** Returns the month's next rows, whatever has been removed among them. */
    public List<Logged> read(Month month, long after, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            List<LogScan.Slot> slots = new LogScan(sql, database.dialect(), Scope.ALL)
                    .scan(after, month.through(), maxEvents)
                    .slots();
            return Log.load(sql, Batches.fitting(slots, LogScan.Slot::size, maxBytes));
        });
    }

    /** Counts the month's next rows apart from reading them, to check an archive against. */
    public Step count(Month month, long after, int maxEvents) {
        String count = """
                SELECT COUNT(*), MAX(log_position) FROM (SELECT log_position FROM outbox_log
                WHERE log_position > ? AND log_position <= ? ORDER BY log_position LIMIT ?) slice""";
        return database.transaction(sql -> sql.first(
                        count,
                        row -> new Step(row.getLong(1), row.getLong(1) < maxEvents ? null : row.getLong(2)),
                        Math.max(after, month.after()),
                        month.through(),
                        maxEvents)
                .orElseThrow());
    }

    /** Changes nothing if the lease has been lost. */
    public void archived(Month month, UUID token) {
        database.autoCommit(sql ->
                sql.update("UPDATE outbox_history SET archived_through = ? WHERE token = ?", month.through(), token));
    }
}
