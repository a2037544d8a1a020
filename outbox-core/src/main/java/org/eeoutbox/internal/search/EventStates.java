package org.eeoutbox.internal.search;

import static java.util.Objects.requireNonNull;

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
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.LaneHistory;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.Passes;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/** Finds what has become of logged events on each of their lanes, and at the consumers that call the inbox themselves. */
final class EventStates {
    /** What most needs attention comes first. */
    private static final List<State> RANKS = List.of(
            State.PARKED,
            State.MISSED,
            State.RETRYING,
            State.HELD,
            State.WAITING,
            State.DISCARDED,
            State.SENT,
            State.APPLIED,
            State.LOGGED);

    private final List<Lane> lanes;
    private final LaneHistory history;
    private final Map<Long, Passes> passes = new HashMap<>();
    private final Map<String, Map<String, Instant>> marks = new HashMap<>();

    record Event(long position, UUID id, String topic, boolean received) {}

    /** An event at one endpoint. The lane is null for a consumer that calls the inbox itself. */
    record At(@Nullable Lane lane, Endpoint endpoint, LaneHistory.Standing standing) {
        State state() {
            return standing.state();
        }
    }

    EventStates(Sql sql, Dialect dialect, List<Event> events) throws SQLException {
        // In the order in which an event goes through these tables, so that one which is on its way is not missed.
        lanes = Lanes.where(
                        sql,
                        new Where(
                                "topic = ANY (?)",
                                Sql.texts(events.stream()
                                        .map(Event::topic)
                                        .distinct()
                                        .toList())))
                .stream()
                .filter(lane -> lane.kind().followsLog())
                .sorted(Comparator.comparing(Lane::kind).thenComparing(Lane::target))
                .toList();
        history = new LaneHistory(sql, events.stream().map(Event::position).toList());
        sql.each(
                "SELECT event_id, consumer, applied_at FROM outbox_inbox WHERE event_id = ANY (?)",
                row -> marks.computeIfAbsent(row.getString(1), id -> new TreeMap<>())
                        .put(row.getString(2), Sql.instant(row, "applied_at")),
                Sql.texts(events.stream().map(event -> event.id().toString()).toList()));
        for (Lane lane : lanes) {
            List<Long> passed = events.stream()
                    .filter(event -> event.topic().equals(lane.topic()) && event.position() <= lane.cursor())
                    .map(Event::position)
                    .toList();
            passes.put(lane.id(), new Passes(sql, dialect, lane.id(), passed));
        }
    }

    /** For one of the events that it was made for. */
    List<At> of(Event event) {
        var states = new ArrayList<At>();
        var applied = new TreeMap<>(marks.getOrDefault(event.id().toString(), Map.of()));
        for (Lane lane : lanes) {
            if (lane.topic().equals(event.topic())) {
                history.on(lane, requireNonNull(passes.get(lane.id())), event.position(), event.received())
                        .map(stored -> lane.is(Lane.Kind.CONSUMER)
                                ? atConsumer(stored, applied.remove(lane.target()))
                                : stored)
                        .ifPresent(standing -> states.add(new At(lane, lane.endpoint(), standing)));
            }
        }
        applied.forEach((consumer, at) -> states.add(
                new At(null, Endpoint.consumer(consumer), LaneHistory.Standing.resolved(State.APPLIED, at))));
        return states;
    }

    /** Only a mark says that an event was applied. One that was passed without a mark had no handler. */
    private static LaneHistory.Standing atConsumer(LaneHistory.Standing stored, @Nullable Instant mark) {
        if (mark != null && !stored.hasHeldRow()) {
            return LaneHistory.Standing.resolved(State.APPLIED, mark);
        }
        return stored.state() == State.SENT ? LaneHistory.Standing.resolved(State.LOGGED, stored.resolvedAt()) : stored;
    }

    /** What a removed lane has given up says less than what became of the event on the others. */
    static Optional<At> foremost(List<At> states) {
        return states.stream()
                .min(Comparator.comparing((At at) -> at.lane() == null)
                        .thenComparing(
                                at -> at.lane() != null && !at.lane().isListed() && at.state() == State.DISCARDED)
                        .thenComparing(at -> RANKS.indexOf(at.state())));
    }
}
