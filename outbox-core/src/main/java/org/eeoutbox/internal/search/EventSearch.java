package org.eeoutbox.internal.search;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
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
    record Found(long place, EventSummary event, @Nullable String origin, List<EventStates.At> states) {}

    private record Hit(int reading, Found found) {}

    public EventSearch(Database database) {
        this.database = database;
    }

    /** Returns the events that have this key, and then those with this id, newest first. Only if there are none does it try what else the text may stand for. */
    public Page<EventSummary> search(String text, @Nullable String topic, Paging paging, Tenants tenants) {
        List<SearchTerm> readings = SearchTerm.readings(text);
        int first = paging.tie().matches("\\d") ? Integer.parseInt(paging.tie()) : 0;
        List<Hit> hits = database.report(sql -> {
            var all = new ArrayList<Hit>();
            for (int next = first; next < readings.size() && all.size() <= paging.limit(); next++) {
                if (next > first && next >= SearchTerm.EXACT && (!all.isEmpty() || paging.after() != null)) {
                    break;
                }
                for (Found found : find(
                        sql,
                        readings.get(next),
                        topic,
                        next == first ? paging : new Paging(null, paging.limit()),
                        tenants)) {
                    if (next == 0 || !text.equals(found.event().key())) {
                        all.add(new Hit(next, found));
                    }
                }
            }
            return all;
        });
        Page<Hit> page =
                paging.of(hits, hit -> hit.found().place(), hit -> hit.reading() == 0 ? "" : "" + hit.reading());
        return new Page<>(page.items().stream().map(hit -> hit.found().event()).toList(), page.next());
    }

    // Pending rows are read first, so that an event that is being moved is not missed.
    List<Found> find(Sql sql, SearchTerm term, @Nullable String topic, Paging paging, Tenants tenants)
            throws SQLException {
        if (term.isEmpty()) {
            return List.of();
        }
        long after = paging.afterOr(-Long.MAX_VALUE);
        int limit = paging.limit() + 1;
        var found = new ArrayList<Found>();
        if (after < 0) {
            Where where = inPending(term)
                    .and("seq < ?", -after)
                    .ifGiven("topic = ?", topic)
                    .within(tenants, "tenant");
            found.addAll(sql.list(PENDING.formatted(where), EventSearch::pending, where.values(limit)));
        }
        long before = after < 0 ? Long.MAX_VALUE : after;
        var rows = new TreeMap<Long, Found>(Comparator.reverseOrder());
        for (String key : term.keys()) {
            var where = new Where(database.dialect().keyBefore(), key, key, before);
            logged(sql, narrow(where, topic, tenants), "g.event_key, g.log_position DESC", limit)
                    .forEach(row -> rows.put(row.place(), row));
        }
        for (Where where : byId(term)) {
            // As a sum, so that no planner walks the whole log by position for what it takes to be many matches.
            logged(
                            sql,
                            narrow(where.and("g.log_position < ?", before), topic, tenants),
                            "g.log_position + 0 DESC",
                            limit)
                    .forEach(row -> rows.put(row.place(), row));
        }
        List<Found> logged = withStates(sql, rows.values().stream().limit(limit).toList());
        found.removeIf(pending ->
                logged.stream().anyMatch(moved -> moved.origin() == null && isSame(pending.event(), moved.event())));
        found.addAll(logged);
        return found;
    }

    private static Where inPending(SearchTerm term) {
        if (term.start() != null) {
            String like = term.filledWith("_");
            return new Where("(LOWER(event_key) LIKE ? OR LOWER(CAST(event_id AS VARCHAR)) LIKE ?)", like, like);
        }
        Object keys = Sql.texts(term.keys());
        UUID id = term.id();
        return id == null
                ? new Where("event_key = ANY (?)", keys)
                : new Where("(event_key = ANY (?) OR CAST(event_id AS UUID) = ?)", keys, id);
    }

    /** Conditions on the log that each read one range of an index. */
    private static List<Where> byId(SearchTerm term) {
        if (term.start() == null) {
            return Stream.ofNullable(term.id())
                    .map(id -> new Where("g.event_id = ?", id))
                    .toList();
        }
        String low = term.filledWith("0");
        String high = term.filledWith("f");
        String like = term.filledWith("_");
        String keys = "g.event_key BETWEEN ? AND ? AND g.event_key LIKE ?";
        return List.of(
                new Where("g.event_id BETWEEN ? AND ?", UUID.fromString(low), UUID.fromString(high)),
                new Where(keys, low, high, like),
                new Where(
                        keys,
                        low.toUpperCase(Locale.ROOT),
                        high.toUpperCase(Locale.ROOT),
                        like.toUpperCase(Locale.ROOT)));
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

    private List<Found> withStates(Sql sql, List<Found> rows) throws SQLException {
        Function<Found, EventStates.Event> asEvent = row ->
                new EventStates.Event(row.place(), row.event().id(), row.event().topic(), row.origin() != null);
        var states = new EventStates(
                sql, database.dialect(), rows.stream().map(asEvent).toList());
        var all = new ArrayList<Found>();
        for (Found row : rows) {
            EventSummary event = row.event();
            List<EventStates.At> own = states.of(asEvent.apply(row));
            EventSummary summed = EventStates.foremost(own)
                    .filter(fate -> event.state() != State.ERASED)
                    .map(EventStates.At::standing)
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
