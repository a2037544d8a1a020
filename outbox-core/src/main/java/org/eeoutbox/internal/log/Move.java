package org.eeoutbox.internal.log;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;

/** Moves due events from the pending table to the log: by the database's function, or else by several statements in one transaction. */
public final class Move {
    private static final String COPY = """
            INSERT INTO outbox_log (log_position, event_id, topic, event_type, event_key, tenant, source,
                    payload_version, traceparent, content_type, headers, payload, payload_bytes, size_bytes,
                    created_at, unsent_since, erased_at, logged_at)
            SELECT %%s, LOWER(event_id), topic, event_type, event_key, tenant, source, payload_version, traceparent,
                   content_type, headers, payload, payload_bytes, size_bytes, created_at,
                   COALESCE(wait_until, created_at), erased_at, %s
              FROM %%s""".formatted(Head.TIME);

    // One statement, and so one snapshot.
    private static final String DUE = """
            (SELECT seq, size_bytes, topic, FALSE AS was_delayed, created_at AS since FROM %%s LIMIT ?)
            UNION ALL
            (SELECT seq, size_bytes, topic, TRUE, wait_until FROM outbox_pending
              WHERE %s ORDER BY wait_until, seq LIMIT ?)""".formatted(Sql.isDue("wait_until"));

    private final Database database;

    private record Pending(long seq, int size, String topic, boolean delayed, Instant place) {}

    public Move(Database database) {
        this.database = database;
    }

    /** Moves nothing if another transaction has the head's lock. */
    public Moved run(int maxEvents, long maxBytes) {
        return run(maxEvents, maxBytes, false);
    }

    /** Waits its turn for the head's lock. */
    public Moved runQueued(int maxEvents, long maxBytes) {
        return run(maxEvents, maxBytes, true);
    }

    private Moved run(int maxEvents, long maxBytes, boolean waits) {
        if (!database.dialect().hasMoveFunction()) {
            return stepwise(maxEvents, maxBytes, waits);
        }
        // The function's argument takes the lock, before the function looks for it.
        String events = waits ? "(SELECT CAST(? AS INTEGER) FROM outbox_head WHERE id = 1 FOR UPDATE)" : "?";
        String query = "SELECT moved, more, topics FROM outbox_move(" + events + ", ?)";
        return database.autoCommit(sql -> database.dialect().listMoving(sql, query, Move::moved, maxEvents, maxBytes))
                .get(0);
    }

    /** Reads the first row of the database's function. */
    public static Moved moved(ResultSet row) throws SQLException {
        return new Moved(row.getInt("moved"), row.getBoolean("more"), Set.of((String[])
                row.getArray("topics").getArray()));
    }

    /** The number of the next row to be moved, but for delayed ones. It takes no lock. */
    public Optional<Long> next() {
        return database
                .autoCommit(sql -> database.dialect()
                        .listGuarded(
                                sql,
                                "SELECT seq FROM " + database.dialect().promptRows() + " LIMIT 1",
                                row -> row.getLong(1)))
                .stream()
                .findAny();
    }

    private Moved stepwise(int maxEvents, long maxBytes, boolean waits) {
        String query = DUE.formatted(database.dialect().promptRows());
        return database.transaction(sql -> {
            // Taking a row lock is a write, and H2 saves its file after each.
            if (due(sql, query, 1, 1).isEmpty()) {
                return new Moved(0, false, Set.of());
            }
            Optional<Long> head = sql.first(Head.LOCK + (waits ? "" : " SKIP LOCKED"), row -> row.getLong(1));
            if (head.isEmpty()) {
                return new Moved(0, true, Set.of());
            }
            List<Pending> due = free(sql, query, maxEvents);
            if (due.isEmpty()) {
                return new Moved(0, false, Set.of());
            }
            List<Pending> picked = Sizes.within(due, Pending::size, maxBytes);
            Head.advance(sql, picked.size());
            List<Long> seqs = picked.stream().map(Pending::seq).toList();
            if (database.dialect().moveRows(sql, COPY, head.get(), seqs) != picked.size()) {
                throw new SQLException("Someone changed pending events while they were being moved");
            }
            Set<String> topics = picked.stream().map(Pending::topic).collect(Collectors.toSet());
            Head.addDestinations(sql, topics);
            return new Moved(picked.size(), due.size() == maxEvents || picked.size() < due.size(), topics);
        });
    }

    /** Passes over the delayed events that open transactions are cancelling, however many those are. */
    private List<Pending> free(Sql sql, String query, int limit) throws SQLException {
        for (int passed = 0; ; ) {
            List<Pending> rows = due(sql, query, limit, limit + passed);
            List<Long> delayed =
                    rows.stream().filter(Pending::delayed).map(Pending::seq).toList();
            Set<Long> locked =
                    delayed.isEmpty() ? Set.of() : Set.copyOf(database.dialect().lockPending(sql, delayed));
            if (delayed.size() - locked.size() <= passed) {
                return rows.stream()
                        .filter(row -> !row.delayed() || locked.contains(row.seq()))
                        .limit(limit)
                        .toList();
            }
            passed = 2 * (delayed.size() - locked.size());
        }
    }

    /** Events keep seq order, and a delayed one goes before the first that was published after it fell due. */
    private static List<Pending> due(Sql sql, String query, int maxPrompt, int maxDelayed) throws SQLException {
        List<Pending> rows = sql.list(
                query,
                row -> new Pending(
                        row.getLong(1), row.getInt(2), row.getString(3), row.getBoolean(4), Sql.instant(row, "since")),
                maxPrompt,
                maxDelayed);
        rows.sort(Comparator.comparingLong(Pending::seq));
        Instant latest = Instant.MIN;
        for (int i = 0; i < rows.size(); i++) {
            Pending row = rows.get(i);
            if (!row.delayed()) {
                latest = row.place().isAfter(latest) ? row.place() : latest;
                rows.set(i, new Pending(row.seq(), row.size(), row.topic(), false, latest));
            }
        }
        rows.sort(Comparator.comparing(Pending::place));
        return rows;
    }
}
