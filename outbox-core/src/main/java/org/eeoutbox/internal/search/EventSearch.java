package org.eeoutbox.internal.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** Finds events in any state. */
public final class EventSearch {
    private static final String PENDING = """
            SELECT -seq AS place, CAST(event_id AS UUID) AS event_id, NULL AS log_position, topic, event_type, event_key,
                   tenant, created_at, wait_until AS due_at, erased_at AS resolved_at,
                   CASE WHEN erased_at IS NOT NULL THEN 'ERASED'
                        WHEN wait_until > CURRENT_TIMESTAMP THEN 'SCHEDULED' ELSE 'WAITING' END AS state
              FROM outbox_pending WHERE %s ORDER BY seq DESC LIMIT ?""";
    private static final String LOGGED = """
            SELECT g.log_position AS place, g.event_id, g.topic, g.event_type, g.event_key, g.tenant, g.created_at,
                   g.erased_at, g.logged_at, g.origin
              FROM outbox_log g WHERE %s ORDER BY %s LIMIT ?""";

    private final Database database;

    /** The place is the cursor: a position in the log, or the negative {@code seq} of a pending row. */
    record Found(long place, EventSummary event, @Nullable String origin, List<Fates.Fate> fates) {}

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
            found.addAll(sql.list(PENDING.formatted(where), EventSearch::pending, where.values(limit)));
        }
        long before = after < 0 ? Long.MAX_VALUE : after;
        var rows = new TreeMap<Long, Found>(Comparator.reverseOrder());
        for (String key : keys) {
            var where = new Where(database.dialect().keyBefore(), key, key, before);
            logged(sql, narrow(where, topic, tenants), "g.event_key, g.log_position DESC", limit)
                    .forEach(row -> rows.put(row.place(), row));
        }
        if (id != null) {
            var where = new Where("g.event_id = ? AND g.log_position < ?", id, before);
            logged(sql, narrow(where, topic, tenants), "g.log_position DESC", limit)
                    .forEach(row -> rows.put(row.place(), row));
        }
        List<Found> logged = withFates(sql, rows.values().stream().limit(limit).toList());
        found.removeIf(pending ->
                logged.stream().anyMatch(moved -> moved.origin() == null && isSame(pending.event(), moved.event())));
        found.addAll(logged);
        return found;
    }

    private static boolean isSame(EventSummary one, EventSummary other) {
        return one.id().equals(other.id()) && one.publishedAt().equals(other.publishedAt());
    }

    private static Where narrow(Where where, @Nullable String topic, Tenants tenants) {
        return where.and("g.replaces IS NULL").ifGiven("g.topic = ?", topic).within(tenants, "g.tenant");
    }

    /** Each is as if no lane were to get it. */
    private static List<Found> logged(Sql sql, Where where, String order, int limit) throws SQLException {
        return sql.list(
                LOGGED.formatted(where, order),
                row -> {
                    boolean erased = row.getObject("erased_at") != null;
                    return found(
                            row,
                            erased ? State.ERASED : State.LOGGED,
                            null,
                            Sql.instant(row, erased ? "erased_at" : "logged_at"),
                            row.getString("origin"));
                },
                where.values(limit));
    }

    private List<Found> withFates(Sql sql, List<Found> rows) throws SQLException {
        Function<Found, Fates.Event> asEvent = row ->
                new Fates.Event(row.place(), row.event().id(), row.event().topic(), row.origin() != null);
        var fates =
                new Fates(sql, database.dialect(), rows.stream().map(asEvent).toList());
        var all = new ArrayList<Found>();
        for (Found row : rows) {
            EventSummary event = row.event();
            List<Fates.Fate> own = fates.of(asEvent.apply(row));
            EventSummary summed = Fates.foremost(own)
                    .filter(fate -> event.state() != State.ERASED)
                    .map(Fates.Fate::stored)
                    .map(is -> new EventSummary(
                            event.id(),
                            event.position(),
                            event.topic(),
                            event.type(),
                            event.key(),
                            event.tenant(),
                            is.state(),
                            event.publishedAt(),
                            is.dueAt(),
                            is.resolvedAt()))
                    .orElse(event);
            all.add(new Found(row.place(), summed, row.origin(), own));
        }
        return all;
    }

    private static Found pending(ResultSet row) throws SQLException {
        State state = State.valueOf(row.getString("state"));
        return found(
                row,
                state,
                state == State.SCHEDULED ? Sql.instant(row, "due_at") : null,
                Sql.instantOrNull(row, "resolved_at"),
                null);
    }

    private static Found found(
            ResultSet row, State state, @Nullable Instant dueAt, @Nullable Instant resolvedAt, @Nullable String origin)
            throws SQLException {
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
                        dueAt,
                        resolvedAt),
                origin,
                List.of());
    }
}
