package org.eeoutbox.internal.retention;

import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.log.LogScan;
import org.eeoutbox.internal.log.Logged;
import org.eeoutbox.internal.log.Sizes;
import org.eeoutbox.status.Step;

/** Reads the log a month at a time, and records how far the archive reaches. */
public final class ArchiveMonths {
    private final Database database;

    /** A month of the log, in UTC: the events after one position, up to another. */
    public record Month(YearMonth name, long after, long through) {}

    ArchiveMonths(Database database) {
        this.database = database;
    }

    /** The last position that has been archived. */
    long archivedThrough() {
        return database.autoCommit(Log::archivedThrough);
    }

    /** The first month that has not been archived, if it ended by a time. */
    public Optional<Month> nextMonth(Instant cold) {
        return database.transaction(sql -> {
            long after = Log.archivedThrough(sql);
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
            List<LogScan.Slot> slots = LogScan.ofEveryRow(sql, database.dialect())
                    .scan(after, month.through(), maxEvents)
                    .slots();
            return Log.load(sql, Sizes.fitting(slots, LogScan.Slot::size, maxBytes));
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
