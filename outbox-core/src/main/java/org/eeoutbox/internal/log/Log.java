package org.eeoutbox.internal.log;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.node.TooLarge;
import org.eeoutbox.status.History;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Scope;
import org.jspecify.annotations.Nullable;

/** Reads the log by position, time or event id. */
public final class Log {
    private final Database database;

    /** The last event that retention has removed from some topics; position 0 if there is none. */
    public record Purged(long position, Instant loggedAt) {
        /** Returns a reader's position, or throws if events after it are gone. */
        long requireWhole(long after) {
            if (after < position) {
                throw new HistoryGone(position);
            }
            return after;
        }
    }

    public record Stamp(long position, Instant loggedAt) {}

    public Log(Database database) {
        this.database = database;
    }

    public long head() {
        return database.autoCommit(Head::read);
    }

    /**
     * Returns the events after a position, up to a number and a size. A filter that matches
     * little can end the page early, even empty.
     *
     * @throws HistoryGone if events after the position have been removed, or a restore has taken the position back
     * @throws TooLarge if the first event is over the size
     */
    public LogPage read(Scope scope, long after, int maxEvents, long maxBytes) {
        return database.transaction(sql -> {
            // Every position up to a head that has been read is visible, since each move commits with its head.
            long head = Head.read(sql);
            if (after > head) {
                throw new OutboxException(
                        "The position %s is past the log's last, %s. It may come from another outbox, or from before a restore"
                                .formatted(after, head));
            }
            Restores.requireKept(sql, after);
            LogScan.Found found = new LogScan(sql, database.dialect(), scope).scan(after, head, maxEvents);
            List<LogScan.Slot> slots = Sizes.fitting(found.slots(), LogScan.Slot::size, maxBytes);
            List<Logged> events = load(sql, slots);
            // Last, so that a removal during the read is noticed.
            requireWhole(sql, scope.topics(), after);
            return new LogPage(
                    events,
                    slots.size() < found.slots().size()
                            ? slots.get(slots.size() - 1).position()
                            : found.through(),
                    head);
        });
    }

    /** What the events after a position are, without their content; nothing if there are more than a number. */
    public Optional<Growth> growth(long after, int maxEvents) {
        return database.transaction(sql -> {
            long head = Head.read(sql);
            List<Growth.Kind> kinds = sql.list(
                    "SELECT topic, event_type, tenant FROM outbox_log WHERE log_position > ? ORDER BY log_position LIMIT ?",
                    row -> new Growth.Kind(row.getString(1), row.getString(2), row.getString(3)),
                    after,
                    maxEvents + 1);
            return kinds.size() > maxEvents || head < after
                    ? Optional.empty()
                    : Optional.of(new Growth(head, Set.copyOf(kinds)));
        });
    }

    /** When the event at a position, or else the next, was logged. */
    public Optional<Instant> loggedAt(long position) {
        return database.transaction(sql -> firstAfter(sql, position - 1).map(Stamp::loggedAt));
    }

    /** The position after which the scope's history is whole. */
    public long start(Scope scope) {
        return database.autoCommit(sql -> purged(sql, scope.topics()).position());
    }

    /** The position after which come all of the scope's events that were logged at or after a time. */
    public long before(Scope scope, Instant time) {
        return database.transaction(sql -> before(lastBefore(sql, time), purged(sql, scope.topics()), time));
    }

    /**
     * The position after which come a topic's events from a bound on, or else all that are kept. It throws if some are gone,
     * and keeps retention from removing more until the transaction ends.
     *
     * @param others whether the rows that the feed leaves out count too
     */
    public static long after(Sql sql, String topic, boolean others, LogRange.@Nullable Bound from) throws SQLException {
        lockHistory(sql);
        Purged purged = purged(sql, Set.of(topic));
        if (others) {
            purged = sql.first(
                            "SELECT others_position, others_logged_at FROM outbox_purged WHERE topic = ? AND others_position > log_position",
                            row -> new Purged(row.getLong(1), Sql.instant(row, "others_logged_at")),
                            topic)
                    .orElse(purged);
        }
        if (from instanceof LogRange.Position position) {
            return purged.requireWhole(Math.max(0, position.value() - 1));
        }
        return from instanceof LogRange.Time time
                ? before(lastBefore(sql, time.value()), purged, time.value())
                : purged.position();
    }

    /** Has a step of retention take turns with whatever puts a cursor back. */
    public static void lockHistory(Sql sql) throws SQLException {
        sql.list("SELECT id FROM outbox_history WHERE id = 1 FOR UPDATE", row -> true);
    }

    private static long before(long position, Purged purged, Instant time) {
        if (purged.position() > 0 && !purged.loggedAt().isBefore(time)) {
            throw new HistoryGone(purged.position());
        }
        return Math.max(position, purged.position());
    }

    /** The position of the first event with this id. It is still known for a topic's last removed event. */
    public Optional<Long> positionOf(UUID id) {
        return database.transaction(
                sql -> sql.list("""
                        SELECT COALESCE(replaces, log_position) FROM outbox_log WHERE event_id = ?
                        UNION ALL SELECT log_position FROM outbox_purged WHERE event_id = ?""", row -> row.getLong(1), id, id).stream().min(Comparator.naturalOrder()));
    }

    /** The position of the first event with each of these ids. */
    public Set<Long> firstPositions(Collection<UUID> ids) {
        return Set.copyOf(database.transaction(sql -> sql.list(
                "SELECT MIN(COALESCE(replaces, log_position)) FROM outbox_log WHERE event_id = ANY (?) GROUP BY event_id",
                row -> row.getLong(1),
                Sql.ids(ids))));
    }

    public History extent() {
        return database.transaction(sql -> {
            long purged = purged(sql, null).position();
            return new History(
                    purged + 1,
                    firstAfter(sql, purged).map(Stamp::loggedAt).orElse(null),
                    Head.read(sql),
                    archivedThrough(sql));
        });
    }

    public static long archivedThrough(Sql sql) throws SQLException {
        return sql.number("SELECT archived_through FROM outbox_history");
    }

    /** Times rise with positions, so halving finds one without an index on the time. */
    public static long lastBefore(Sql sql, Instant time) throws SQLException {
        long low = 0;
        long high = Head.read(sql);
        while (low < high) {
            long middle = (low + high) / 2;
            Optional<Stamp> earlier =
                    firstAfter(sql, middle).filter(next -> next.loggedAt().isBefore(time));
            if (earlier.isPresent()) {
                low = earlier.get().position();
            } else {
                high = middle;
            }
        }
        return low;
    }

    public static Optional<Stamp> firstAfter(Sql sql, long position) throws SQLException {
        return sql.first(
                "SELECT log_position, logged_at FROM outbox_log WHERE log_position > ? ORDER BY log_position LIMIT 1",
                row -> new Stamp(row.getLong(1), Sql.instant(row, "logged_at")),
                position);
    }

    public static void requireWhole(Sql sql, @Nullable Set<String> topics, long after) throws SQLException {
        purged(sql, topics).requireWhole(after);
    }

    public static Purged purged(Sql sql, @Nullable Set<String> topics) throws SQLException {
        Where where = new Where("TRUE").ifGiven("topic = ANY (?)", topics == null ? null : Sql.texts(topics));
        return sql.first(
                        "SELECT log_position, logged_at FROM outbox_purged WHERE " + where
                                + " ORDER BY log_position DESC LIMIT 1",
                        row -> new Purged(row.getLong(1), Sql.instant(row, "logged_at")),
                        where.values())
                .orElse(new Purged(0, Instant.EPOCH));
    }

    public static List<Logged> load(Sql sql, List<LogScan.Slot> slots) throws SQLException {
        return slots.isEmpty()
                ? List.of()
                : sql.list(
                        "SELECT * FROM outbox_log WHERE log_position = ANY (?) ORDER BY log_position",
                        Log::logged,
                        Sql.longs(slots.stream().map(LogScan.Slot::position).toList()));
    }

    private static Logged logged(ResultSet row) throws SQLException {
        return new Logged(
                row.getLong("log_position"),
                row.getInt("size_bytes"),
                Sql.instant(row, "created_at"),
                row.getObject("replaces", Long.class),
                row.getString("origin"),
                row.getObject("erased_at") != null,
                EventRows.event(row));
    }
}
