package org.eeoutbox.internal.search;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.LaneRow;
import org.eeoutbox.internal.lane.Passes;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/**
 * Finds what has become of logged events on each of their lanes.
 *
 * <p>A healthy event's row is never updated, so its state is derived: from its held row, from a consumer's mark, from
 * how a held row was resolved, or else from the first time that the lane's cursor passed it.
 */
final class Fates {
    /** What most needs attention comes first. */
    private static final List<State> RANKS = List.of(
            State.PARKED,
            State.RETRYING,
            State.HELD,
            State.WAITING,
            State.DISCARDED,
            State.SENT,
            State.APPLIED,
            State.LOGGED);

    private final Map<String, List<LaneRow>> lanes = new HashMap<>();
    private final Map<LaneName, Passes> passes = new HashMap<>();
    private final Map<Place, Stored> exceptions = new HashMap<>();
    private final Map<String, Map<String, Instant>> marks = new HashMap<>();

    record Event(long position, UUID id, String topic, boolean received) {}

    /** The lane is null for a consumer that calls the inbox itself. */
    record Fate(@Nullable LaneName lane, Endpoint endpoint, Stored stored) {}

    /** The content is the position of what the lane is to get, while it has a held row. */
    record Stored(
            State state,
            @Nullable Instant dueAt,
            @Nullable Instant resolvedAt,
            @Nullable String error,
            @Nullable Long content) {
        static Stored resolved(State state, @Nullable Instant at) {
            return new Stored(state, null, at, null, null);
        }
    }

    private record Place(long position, String target) {}

    Fates(Sql sql, Dialect dialect, List<Event> events) throws SQLException {

        // In the order in which an event goes through these tables, so that one which is on its way is not missed.
        for (String topic : events.stream().map(Event::topic).distinct().toList()) {
            lanes.put(topic, LaneRow.readersOf(sql, topic));
        }
        Object positions = Sql.longs(events.stream().map(Event::position).toList());
        sql.each(
                "SELECT * FROM outbox_held WHERE log_position = ANY (?)",
                row -> exceptions.put(place(row), held(row)),
                positions);
        sql.each(
                "SELECT * FROM outbox_resolved WHERE log_position = ANY (?)",
                row -> exceptions.put(
                        place(row),
                        Stored.resolved(State.valueOf(row.getString("outcome")), Sql.instant(row, "resolved_at"))),
                positions);
        sql.each(
                "SELECT event_id, consumer, applied_at FROM outbox_inbox WHERE event_id = ANY (?)",
                row -> marks.computeIfAbsent(row.getString(1), id -> new TreeMap<>())
                        .put(row.getString(2), Sql.instant(row, "applied_at")),
                Sql.texts(events.stream().map(event -> event.id().toString()).toList()));
        for (LaneRow lane : lanes.values().stream().flatMap(List::stream).toList()) {
            List<Long> passed = events.stream()
                    .filter(event -> event.topic().equals(lane.name().topic()) && event.position() <= lane.cursor())
                    .map(Event::position)
                    .toList();
            passes.put(lane.name(), new Passes(sql, dialect, lane.name().key(), passed));
        }
    }

    private static Place place(ResultSet row) throws SQLException {
        return new Place(row.getLong("log_position"), row.getString("target"));
    }

    private static Stored held(ResultSet row) throws SQLException {
        State state = State.valueOf(row.getString("state"));
        return new Stored(
                state,
                state == State.RETRYING ? Sql.instant(row, "due_at") : null,
                null,
                state == State.RETRYING || state == State.PARKED ? row.getString("error") : null,
                row.getLong("content_position"));
    }

    /** For one of the events that it was made for. */
    List<Fate> of(Event event) {
        var fates = new ArrayList<Fate>();
        var applied = new TreeMap<>(marks.getOrDefault(event.id().toString(), Map.of()));
        for (LaneRow lane : requireNonNull(lanes.get(event.topic()))) {
            if (lane.gets(event.position(), event.received())) {
                Instant mark = lane.name().isConsumer()
                        ? applied.remove(lane.endpoint().name())
                        : null;
                fates.add(new Fate(lane.name(), lane.endpoint(), on(lane, event.position(), mark)));
            }
        }
        applied.forEach((consumer, at) ->
                fates.add(new Fate(null, Endpoint.consumer(consumer), Stored.resolved(State.APPLIED, at))));
        return fates;
    }

    private Stored on(LaneRow lane, long position, @Nullable Instant mark) {
        Stored stored = exceptions.get(new Place(position, lane.name().target()));
        if (mark != null && (stored == null || stored.content() == null)) {
            return Stored.resolved(State.APPLIED, mark);
        }
        if (stored == null) {
            Optional<Passes.Pass> pass = position > lane.cursor()
                    ? Optional.empty()
                    : requireNonNull(passes.get(lane.name())).of(position);
            stored = pass.map(passed -> Stored.resolved(passed.outcome(), passed.at()))
                    .orElse(Stored.resolved(State.WAITING, null));
        }
        // Passed without a mark, it had no handler.
        return lane.name().isConsumer() && stored.state() == State.SENT
                ? Stored.resolved(State.LOGGED, stored.resolvedAt())
                : stored;
    }

    static Optional<Fate> foremost(List<Fate> fates) {
        return fates.stream()
                .min(Comparator.comparing((Fate fate) -> fate.lane() == null)
                        .thenComparing(fate -> RANKS.indexOf(fate.stored().state())));
    }
}
