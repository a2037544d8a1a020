package org.eeoutbox.internal.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Delivery;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;

/** What operators have done. Lists are newest first. */
public final class AuditTrail {
    private static final String ADD = """
            INSERT INTO outbox_audit (acted_at, operator, action, reason, topic, tenant, log_position, event_id, events, detail)
            VALUES (CURRENT_TIMESTAMP, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    private static final String NEWEST_FIRST = "id DESC";

    private final Database database;

    public AuditTrail(Database database) {
        this.database = database;
    }

    /**
     * An action on a whole topic has no tenant, so a caller who is limited to tenants does not see it.
     *
     * @param ofEvent the entries that concern the filter's event, whether they name it or not
     */
    public Page<AuditEntry> list(AuditEntry.Filter filter, List<AuditEntry> ofEvent, Paging paging, Tenants tenants) {
        Where where = new Where("id < ?", paging.afterOr(Long.MAX_VALUE))
                .ifGiven("LOWER(operator) = LOWER(?)", filter.operator())
                .ifGiven("action = LOWER(?)", filter.action())
                .ifGiven("topic = ?", filter.topic())
                .ifGiven("tenant = ?", filter.tenant())
                .ifGiven("acted_at >= ?", filter.from())
                .ifGiven("acted_at <= ?", filter.to())
                .within(tenants, "tenant");
        if (filter.eventId() != null) {
            where.and(
                    "(event_id = ? OR id = ANY (?))",
                    filter.eventId(),
                    Sql.longs(ofEvent.stream().map(AuditEntry::id).toList()));
        }
        return database.report(sql -> paging.of(list(sql, where, NEWEST_FIRST, paging.limit() + 1), AuditEntry::id));
    }

    /** Records an action, in the transaction that carries it out. */
    public static void add(Sql sql, Actor actor, String action, Subject subject) throws SQLException {
        add(sql, actor, action, List.of(subject));
    }

    public static void add(Sql sql, Actor actor, String action, List<Subject> subjects) throws SQLException {
        sql.batch(
                ADD,
                subjects,
                it -> Arrays.asList(
                        actor.operator(),
                        action,
                        actor.reason(),
                        it.topic(),
                        it.tenant(),
                        it.position(),
                        it.eventId(),
                        it.events(),
                        it.detail()));
    }

    /** Returns the actions on one event, its erasure, and the actions on many events that have discarded it on these lanes, by their ids. */
    public static List<AuditEntry> of(Sql sql, EventSummary event, Map<Long, Delivery> discardedOn, int limit)
            throws SQLException {
        long position = requireNonNullElse(event.position(), 0L);
        var entries = new ArrayList<>(
                list(sql, new Where("log_position = ? AND event_id IS NOT NULL", position), NEWEST_FIRST, limit));
        entries.addAll(list(sql, withoutPosition(event).and("event_id = ?", event.id()), NEWEST_FIRST, limit));
        if (event.state() == State.ERASED) {
            // An erasure's row names no event, but is the first of its kind to follow the event's mark, in the same
            // transaction.
            Instant erasedAt = requireNonNull(event.resolvedAt());
            Where erasure = withoutPosition(event)
                    .and("action = 'erase' AND acted_at BETWEEN ? AND ?", erasedAt, erasedAt.plusSeconds(60));
            entries.addAll(list(sql, erasure, "acted_at", 1));
        }
        for (var lane : discardedOn.entrySet()) {
            String name = lane.getValue().endpoint().toString();
            if (entries.stream()
                    .noneMatch(own ->
                            own.action().equals("discard") && name.equals(requireNonNullElse(own.detail(), name)))) {
                // The count is left out, since it covers other tenants' events.
                takingAlong(sql, event, lane.getKey(), lane.getValue())
                        .forEach(all -> entries.add(new AuditEntry(
                                all.id(),
                                all.at(),
                                all.operator(),
                                all.action(),
                                all.topic(),
                                null,
                                null,
                                null,
                                all.detail(),
                                all.reason())));
            }
        }
        entries.sort(Comparator.comparingLong(AuditEntry::id).reversed());
        return entries;
    }

    /** The discard of waiting events that names where it left the cursor, or else the removal or dismissal of the same transaction. */
    private static List<AuditEntry> takingAlong(Sql sql, EventSummary event, long lane, Delivery discarded)
            throws SQLException {
        String name = discarded.endpoint().toString();
        // An entry without a lane is one for the topic's only destination.
        var discard = new Where(
                "event_id IS NULL AND COALESCE(detail, ?) = ? AND log_position ="
                        + " (SELECT MIN(m.log_position) FROM outbox_passed m WHERE m.lane_id = ? AND m.log_position >= ?)",
                discarded.consumer() == null ? name : "",
                name,
                lane,
                requireNonNull(event.position()));
        List<AuditEntry> found = list(sql, discard, NEWEST_FIRST, 1);
        Instant at = discarded.resolvedAt();
        if (!found.isEmpty() || at == null) {
            return found;
        }
        Where other = new Where("log_position IS NULL AND topic = ?", event.topic())
                .and("acted_at BETWEEN ? AND ?", at, at.plusSeconds(60))
                .and(
                        "((action = 'remove' AND detail = ?) OR (action = 'dismiss' AND detail = ?))",
                        name,
                        Subject.ofType(name, event.type()));
        return list(sql, other, "acted_at", 1);
    }

    private static Where withoutPosition(EventSummary event) {
        var where = new Where("log_position IS NULL AND topic = ?", event.topic());
        return event.tenant() == null ? where.and("tenant IS NULL") : where.and("tenant = ?", event.tenant());
    }

    private static List<AuditEntry> list(Sql sql, Where where, String order, int limit) throws SQLException {
        return sql.list(
                "SELECT * FROM outbox_audit WHERE " + where + " ORDER BY " + order + " LIMIT ?",
                row -> new AuditEntry(
                        row.getLong("id"),
                        Sql.instant(row, "acted_at"),
                        row.getString("operator"),
                        row.getString("action"),
                        row.getString("topic"),
                        row.getString("tenant"),
                        row.getObject("event_id") == null ? null : Sql.id(row),
                        row.getObject("events", Long.class),
                        row.getString("detail"),
                        row.getString("reason")),
                where.values(limit));
    }
}
