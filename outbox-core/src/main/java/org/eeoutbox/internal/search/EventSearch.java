package org.eeoutbox.internal.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Passes;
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
                   COALESCE(g.erased_at, r.resolved_at) AS resolved_at,
                   CASE WHEN g.erased_at IS NOT NULL THEN 'ERASED' ELSE COALESCE(CAST(h.state AS VARCHAR), r.outcome) END AS state
              FROM outbox_log g
              LEFT JOIN outbox_held h ON h.log_position = g.log_position
              LEFT JOIN outbox_resolved r ON r.log_position = g.log_position
             WHERE g.log_position = ANY (?) ORDER BY g.log_position DESC""";

    private final Database database;

    /** The place is the cursor: a position in the log, or the negative {@code seq} of a pending row. */
    record Found(long place, EventSummary event) {}

    public EventSearch(Database database) {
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
            found.addAll(sql.list(PENDING.formatted(where), row -> found(row, null), where.values(limit)));
        }
        long before = after < 0 ? Long.MAX_VALUE : after;
        var topics = new TreeMap<Long, String>(Comparator.reverseOrder());
        for (String key : keys) {
            var where = new Where(database.dialect().keyBefore(), key, key, before);
            topics.putAll(topics(sql, narrow(where, topic, tenants), "g.event_key, g.log_position DESC", limit));
        }
        if (id != null) {
            var where = new Where("g.event_id = ? AND g.log_position < ?", id, before);
            topics.putAll(topics(sql, narrow(where, topic, tenants), "g.log_position DESC", limit));
        }
        // Before the held rows: an event that the cursor has passed has its own by then, or never gets one.
        var passes = new HashMap<Long, Passes.@Nullable Pass>();
        for (var event : topics.entrySet().stream().limit(limit).toList()) {
            long position = event.getKey();
            passes.put(
                    position,
                    new Passes(sql, database.dialect(), event.getValue(), position, 1)
                            .of(position)
                            .orElse(null));
        }
        List<Found> logged =
                sql.list(LOGGED, row -> found(row, passes.get(row.getLong("place"))), Sql.longs(passes.keySet()));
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

    /** Returns the topics of the rows, by position. */
    private static Map<Long, String> topics(Sql sql, Where where, String order, int limit) throws SQLException {
        return sql
                .list(
                        "SELECT g.log_position, g.topic FROM outbox_log g WHERE " + where + " ORDER BY " + order
                                + " LIMIT ?",
                        row -> Map.entry(row.getLong(1), row.getString(2)),
                        where.values(limit))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static Found found(ResultSet row, Passes.@Nullable Pass pass) throws SQLException {
        String stored = row.getString("state");
        State state = stored != null ? State.valueOf(stored) : pass != null ? pass.outcome() : State.WAITING;
        long place = row.getLong("place");
        return new Found(
                place,
                new EventSummary(
                        Sql.id(row),
                        place < 0 ? null : place,
                        row.getString("topic"),
                        row.getString("event_type"),
                        row.getString("event_key"),
                        row.getString("tenant"),
                        state,
                        Sql.instant(row, "created_at"),
                        state == State.SCHEDULED || state == State.RETRYING ? Sql.instant(row, "due_at") : null,
                        stored == null && pass != null ? pass.at() : Sql.instantOrNull(row, "resolved_at")));
    }
}
