package org.eeoutbox.internal.search;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.log.EventRows;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;

/** Reads one event. Of several that an SQL producer gave one id, it is the one that an action by that id would change. */
public final class EventDetails {
    private static final int MAX_ENTRIES = 100;
    private static final String FACTS = "source, payload_version, traceparent, content_type, size_bytes";
    private static final String CONTENT = "content_type, headers, payload, payload_bytes";
    private static final String OF_KEY = "topic = ? AND event_key = ?";

    private final Database database;

    private interface Reader<T> {
        /** Returns nothing if a pending row has been moved since it was found. */
        Optional<T> read(Sql sql, EventSearch.Found found) throws SQLException;
    }

    public EventDetails(Database database) {
        this.database = database;
    }

    public Optional<EventDetail> detail(UUID id, Tenants tenants) {
        return read(id, tenants, (sql, found) -> {
            EventSummary event = found.event();
            Optional<UUID> behind = event.state() == State.HELD ? firstOfKey(sql, event, tenants) : Optional.empty();
            long held = heldBehind(sql, event, tenants);
            List<EventDetail.Attempt> attempts = sql.list(
                    "SELECT * FROM outbox_attempt WHERE log_position = ? ORDER BY id DESC LIMIT ?",
                    row -> new EventDetail.Attempt(
                            Sql.instant(row, "attempted_at"),
                            row.getString("node"),
                            row.getString("error"),
                            row.getString("stack_trace")),
                    found.place(),
                    MAX_ENTRIES);
            List<AuditEntry> audit = AuditTrail.of(sql, event, MAX_ENTRIES);
            return row(
                    sql,
                    found,
                    FACTS,
                    row -> new EventDetail(
                            event,
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4),
                            row.getInt(5),
                            behind.orElse(null),
                            held,
                            attempts,
                            audit));
        });
    }

    public Optional<Content> content(UUID id, Tenants tenants) {
        return read(
                id,
                tenants,
                (sql, found) ->
                        row(sql, found, CONTENT, row -> new Content(EventRows.payload(row), row.getString("headers"))));
    }

    private <T> Optional<T> read(UUID id, Tenants tenants, Reader<T> reader) {
        return database.report(sql -> {
            Optional<T> result = Optional.empty();
            for (int tries = 0; tries < 2 && result.isEmpty(); tries++) {
                Optional<EventSearch.Found> found = new EventSearch(database)
                        .find(sql, id, Set.of(), null, new Paging(null, MAX_ENTRIES), tenants).stream()
                                .min(Comparator.comparing((EventSearch.Found one) ->
                                                one.event().state() != State.PARKED)
                                        .thenComparingLong(EventSearch.Found::place));
                if (found.isEmpty()) {
                    break;
                }
                result = reader.read(sql, found.get());
            }
            return result;
        });
    }

    /** Reads the pending row, or the log row of the latest correction. */
    private static <T> Optional<T> row(Sql sql, EventSearch.Found found, String columns, Sql.Mapper<T> mapper)
            throws SQLException {
        if (found.place() < 0) {
            return sql.first("SELECT " + columns + " FROM outbox_pending WHERE seq = ?", mapper, -found.place());
        }
        String latest =
                " FROM outbox_log WHERE event_id = ? AND COALESCE(replaces, log_position) = ? ORDER BY log_position DESC LIMIT 1";
        return sql.first("SELECT " + columns + latest, mapper, found.event().id(), found.place());
    }

    private static Optional<UUID> firstOfKey(Sql sql, EventSummary event, Tenants tenants) throws SQLException {
        Where where = new Where(OF_KEY + " AND state <> 'HELD'", event.topic(), requireNonNull(event.key()))
                .within(tenants, "tenant");
        return sql.first("SELECT event_id FROM outbox_held WHERE " + where, Sql::id, where.values());
    }

    private static long heldBehind(Sql sql, EventSummary event, Tenants tenants) throws SQLException {
        if (event.key() == null || event.position() == null || event.resolvedAt() != null) {
            return 0;
        }
        Where where = new Where(
                        OF_KEY + " AND log_position > ? AND state = 'HELD'",
                        event.topic(),
                        event.key(),
                        event.position())
                .within(tenants, "tenant");
        return sql.first("SELECT COUNT(*) FROM outbox_held WHERE " + where, row -> row.getLong(1), where.values())
                .orElseThrow();
    }
}
