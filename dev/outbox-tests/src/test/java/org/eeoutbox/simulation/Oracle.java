package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.eeoutbox.Envelope;

/** What producers, operators and deployments did, and so what each lane owes. It never reads the outbox's tables. */
final class Oracle {
    private static final long MOMENTS_A_MILLISECOND = 1_000_000;

    private final LongSupplier millis;
    private Map<UUID, Event> events = new LinkedHashMap<>();
    private Map<ExpectedLane.Name, ExpectedLane> lanes = new LinkedHashMap<>();
    private long moments;
    private int corrections;

    int restores;
    boolean retentionHasRun;

    Oracle(LongSupplier millis) {
        this.millis = millis;
    }

    /** A time that is later at each call, even while the clock stands still. */
    long now() {
        return millis.getAsLong() * MOMENTS_A_MILLISECOND + ++moments;
    }

    /** After a restore, events get the ids of those that were undone, with other payloads. */
    Event add(String topic, String type, String key, boolean received, long delayMillis) {
        var event = new Event(events.size() + 1, topic, type, key);
        event.payload = event.number + "." + restores;
        event.received = received;
        event.dueMillis = millis.getAsLong() + delayMillis;
        event.earliest = now() + delayMillis * MOMENTS_A_MILLISECOND;
        events.put(event.id, event);
        lanesOf(event).forEach(lane -> lane.expect(event, true));
        return event;
    }

    /** The transaction that published it has committed, or the one that was cancelling it has rolled back. */
    void commit(Event event) {
        event.committed = true;
        event.latest = Math.max(event.earliest, now());
    }

    Event event(UUID id) {
        assertThat(events.containsKey(id)).as("%s has been published", id).isTrue();
        return events.get(id);
    }

    List<Event> events() {
        return List.copyOf(events.values());
    }

    ExpectedLane lane(ExpectedLane.Name name) {
        assertThat(lanes.containsKey(name)).as("a release has had %s", name).isTrue();
        return lanes.get(name);
    }

    /** Without those that were removed. */
    List<ExpectedLane> lanes() {
        return lanes.values().stream().filter(lane -> !lane.removed).toList();
    }

    List<ExpectedLane> lanesOf(Event event) {
        return lanes().stream().filter(lane -> lane.gets(event)).toList();
    }

    /** With the lanes that were removed, whose corrections and discards stay in the event's history. */
    List<Expectation> everywhere(Event event) {
        return expectations(event, lane -> true);
    }

    List<Expectation> atDestinations(Event event) {
        return expectations(event, lane -> !lane.isConsumer());
    }

    private List<Expectation> expectations(Event event, Predicate<ExpectedLane> kind) {
        return lanes.values().stream()
                .filter(lane -> kind.test(lane) && lane.knows(event.id))
                .map(lane -> lane.of(event.id))
                .toList();
    }

    /** A node of this release has started. */
    void declare(Release release) {
        release.lanes().forEach((name, types) -> {
            if (!has(name, Set.of())) {
                begin(name);
            }
            lanes.get(name).taken.addAll(types);
            lanes.get(name).perhapsDismissed.removeAll(types);
        });
    }

    boolean has(ExpectedLane.Name name, Set<String> types) {
        ExpectedLane lane = lanes.get(name);
        return lane != null
                && !lane.removed
                && lane.taken.containsAll(types)
                && Collections.disjoint(lane.perhapsDismissed, types);
    }

    /** A new lane owes what cannot be in the log yet. A destination also owes what no other has come to. */
    private void begin(ExpectedLane.Name name) {
        ExpectedLane lane = lanes.computeIfAbsent(name, ExpectedLane::new);
        lane.removed = false;
        long now = now();
        for (Event event : events.values()) {
            if (lane.gets(event)) {
                boolean owed = event.latest > now || (!lane.isConsumer() && !event.touched && !mayHaveBeenHeld(event));
                Expectation expected = lane.expect(event, owed);
                expected.inherited = !owed && !lane.isConsumer();
                expected.mayBeDiscarded |= expected.inherited;
            }
        }
    }

    /** Whether a destination may have held it, for its own fault or that of its key. */
    boolean mayHaveBeenHeld(Event event) {
        return event.guilty
                || events.values().stream()
                        .anyMatch(other -> other.guilty && other.sharesKeyWith(event) && !event.isBefore(other));
    }

    /** Returns a payload that no other correction has. */
    String correct(ExpectedLane lane, Expectation parked) {
        parked.recall();
        parked.correction = "[%s,%s]".formatted(parked.event.payload.replace("{", ""), ++corrections);
        if (!lane.isConsumer()) {
            parked.event.corrections = new ArrayList<>(parked.event.corrections);
            parked.event.corrections.add(parked.correction);
        }
        return parked.correction;
    }

    /** Checks that a lane is given an event when it is due, and with its own latest correction. */
    void checkContent(ExpectedLane lane, Expectation expected, Envelope given) {
        Event event = expected.event;
        String payload = given.payload().text();
        boolean original = payload.equals(event.payload);
        boolean right = expected.correction == null ? original : payload.equals(expected.correction);
        boolean older = original || (!lane.isConsumer() && event.corrections.contains(payload));
        boolean mayBeOlder =
                expected.mayArriveAnyway || event.repeated || (expected.inherited && expected.correction == null);
        lane.require(right || (older && mayBeOlder), event, "comes with the payload " + payload);
        lane.require(millis.getAsLong() >= event.dueMillis, event, "comes before it is due");
    }

    /** Returns what takes the oracle back to this moment. */
    Runnable backUp() {
        Map<UUID, Event> keptEvents = copy(events);
        Map<ExpectedLane.Name, ExpectedLane> keptLanes = copy(lanes, keptEvents);
        return () -> {
            restores++;
            events = copy(keptEvents);
            lanes = copy(keptLanes, events);
        };
    }

    private static Map<UUID, Event> copy(Map<UUID, Event> events) {
        var copies = new LinkedHashMap<>(events);
        copies.replaceAll((id, event) -> event.copy());
        return copies;
    }

    private static Map<ExpectedLane.Name, ExpectedLane> copy(
            Map<ExpectedLane.Name, ExpectedLane> lanes, Map<UUID, Event> events) {
        var copies = new LinkedHashMap<>(lanes);
        copies.replaceAll((name, lane) -> lane.copyFor(events));
        return copies;
    }
}
