package org.eeoutbox.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/**
 * Finds events in any state.
 *
 * <p>A healthy event's row is never updated, so its state is derived: from its held row, from how that row was resolved,
 * or else from the first time that its lane's cursor passed it.
 */
public final class EventSearch {
    private static final String PENDING = """
            SELECT -seq AS place, CAST(event_id AS UUID) AS event_id, NULL AS log_position, topic, event_type, event_key,
                   tenant, created_at, wait_until AS due_at, erased_at AS resolved_at,
                   CASE WHEN erased_at IS NOT NULL THEN 'ERASED'
                        WHEN wait_until > CURRENT_TIMESTAMP THEN 'SCHEDULED' ELSE 'WAITING' END AS state
              FROM outbox_pending WHERE %s ORDER BY seq DESC LIMIT ?""";
    private static final String LOGGED = """
            SELECT g.log_position AS place, g.event_id, g.log_position, g.topic, g.event_type, g.event_key, g.tenant,
                   g.created_at, h.due_at,
                   COALESCE(g.erased_at, CASE WHEN h.log_position IS NULL THEN COALESCE(r.resolved_at, m.passed_at) END) AS resolved_at,
                   CASE WHEN g.erased_at IS NOT NULL THEN 'ERASED'
                        ELSE COALESCE(CAST(h.state AS VARCHAR), r.outcome, m.outcome, 'WAITING') END AS state
              FROM outbox_log g
              LEFT JOIN outbox_held h ON h.log_position = g.log_position
              LEFT JOIN outbox_resolved r ON r.log_position = g.log_position
              LEFT JOIN outbox_passed m ON m.topic = g.topic AND m.log_position = (
                   SELECT f.log_position FROM outbox_passed f WHERE f.topic = g.topic AND f.log_position >= g.log_position
                    ORDER BY f.topic, f.log_position LIMIT 1)
             WHERE g.log_position = ANY (?) ORDER BY g.log_position DESC""";

    private final Database database;

    /** The place is the cursor: a position in the log, or the negative {@code seq} of a pending row. */
    record Found(long place, EventSummary event) {}

    EventSearch(Database database) {
        this.database = database;
    }

    /** Returns the events that have this id or one of these keys, newest first. */
    public Page<EventSummary> search(
            @Nullable UUID id, Set<String> keys, @Nullable String topic, Paging paging, Tenants tenants) {
        Page<Found> page = database.report(sql -> paging.of(find(sql, id, keys, topic, paging, tenants), Found::place));
        return new Page<>(page.items().stream().map(Found::event).toList(), page.next());
    }

    // Pending rows are read first, so that an event that is being moved is not missed.
    List<Found> find(
            Sql sql, @Nullable UUID id, Set<String> keys, @Nullable String topic, Paging paging, Tenants tenants)
            throws SQLException {
        long after = paging.afterOr(-Long.MAX_VALUE);
        int limit = paging.limit() + 1;
        var found = new ArrayList<Found>();
        if (after < 0) {
            Object anyKey = Sql.texts(keys);
            Where where = (id == null
                            ? new Where("event_key = ANY (?)", anyKey)
                            : new Where("(event_key = ANY (?) OR CAST(event_id AS UUID) = ?)", anyKey, id))
                    .and("seq < ?", -after)
                    .ifGiven("topic = ?", topic)
                    .within(tenants, "tenant");
            found.addAll(sql.list(PENDING.formatted(where), EventSearch::found, where.values(limit)));
        }
        long before = after < 0 ? Long.MAX_VALUE : after;
        var positions = new TreeSet<Long>(Comparator.reverseOrder());
        for (String key : keys) {
            var where = new Where(database.dialect().keyBefore(), key, key, before);
            positions.addAll(positions(sql, narrow(where, topic, tenants), "g.event_key, g.log_position DESC", limit));
        }
        if (id != null) {
            var where = new Where("g.event_id = ? AND g.log_position < ?", id, before);
            positions.addAll(positions(sql, narrow(where, topic, tenants), "g.log_position DESC", limit));
        }
        List<Found> logged = sql.list(
                LOGGED,
                EventSearch::found,
                Sql.longs(positions.stream().limit(limit).toList()));
        found.removeIf(pending -> logged.stream().anyMatch(moved -> isSame(pending.event(), moved.event())));
        found.addAll(logged);
        return found;
    }

    private static boolean isSame(EventSummary one, EventSummary other) {
        return one.id().equals(other.id()) && one.publishedAt().equals(other.publishedAt());
    }

    private static Where narrow(Where where, @Nullable String topic, Tenants tenants) {
        return where.and("g.replaces IS NULL").ifGiven("g.topic = ?", topic).within(tenants, "g.tenant");
    }

    private static List<Long> positions(Sql sql, Where where, String order, int limit) throws SQLException {
        return sql.list(
                "SELECT g.log_position FROM outbox_log g WHERE " + where + " ORDER BY " + order + " LIMIT ?",
                row -> row.getLong(1),
                where.values(limit));
    }

    private static Found found(ResultSet row) throws SQLException {
        State state = State.valueOf(row.getString("state"));
        long place = row.getLong("place");
        return new Found(
                place,
                new EventSummary(
                        row.getObject("event_id", UUID.class),
                        place < 0 ? null : place,
                        row.getString("topic"),
                        row.getString("event_type"),
                        row.getString("event_key"),
                        row.getString("tenant"),
                        state,
                        Sql.instant(row, "created_at"),
                        state == State.SCHEDULED || state == State.RETRYING ? Sql.instant(row, "due_at") : null,
                        Sql.instantOrNull(row, "resolved_at")));
    }
}
