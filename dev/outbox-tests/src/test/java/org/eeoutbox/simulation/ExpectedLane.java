package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.eeoutbox.status.Endpoint;

/** The oracle's record of one destination or consumer, and the checks of each delivery to it. */
final class ExpectedLane {
    final Name name;

    /** The types that a release of the consumer has taken, and no operator has dismissed. */
    final Set<String> taken = new TreeSet<>();

    /** Those of them that were dismissed while a node that takes them may or may not have counted as running. */
    final Set<String> perhapsDismissed = new TreeSet<>();

    boolean removed;
    private final Map<UUID, Expectation> expectations = new LinkedHashMap<>();

    record Name(String topic, Endpoint endpoint) {
        static Name ofQueue(String topic, String queue) {
            return new Name(topic, Endpoint.destination(queue));
        }

        static Name ofConsumer(String topic, String consumer) {
            return new Name(topic, Endpoint.consumer(consumer));
        }

        @Override
        public String toString() {
            return topic + ">" + endpoint.name();
        }
    }

    ExpectedLane(Name name) {
        this.name = name;
    }

    boolean isConsumer() {
        return name.endpoint().kind() == Endpoint.Kind.CONSUMER;
    }

    boolean gets(Event event) {
        return event.topic.equals(name.topic()) && (isConsumer() || !event.received);
    }

    /** A lane that was removed and has come back keeps its history. */
    Expectation expect(Event event, boolean owed) {
        Expectation expectation = expectations.computeIfAbsent(event.id, id -> new Expectation(event));
        expectation.owed = owed;
        return expectation;
    }

    /** What waits there is given up. */
    void remove() {
        removed = true;
        taken.clear();
        for (Expectation expected : all()) {
            expected.owed = false;
            expected.mayBeDiscarded = true;
            expected.event.touched |= !isConsumer();
        }
    }

    boolean knows(UUID id) {
        return expectations.containsKey(id);
    }

    Expectation of(UUID id) {
        assertThat(knows(id)).as("%s is for %s", id, name).isTrue();
        return expectations.get(id);
    }

    Collection<Expectation> all() {
        return expectations.values();
    }

    /** The events that must be delivered before one, and have not been. */
    List<Expectation> outstandingBefore(Event event) {
        return all().stream()
                .filter(other -> other.isOutstanding() && other.event.leads(event))
                .toList();
    }

    /** Checks that an event may be delivered now for the first time. The test says which earlier ones it may pass. */
    void checkIsNext(Expectation next, Predicate<Expectation> mayBePassed) {
        Event event = next.event;
        require(!removed, event, "goes to a lane that was removed");
        require(event.exists(), event, "is delivered, but was not committed or was cancelled (Atomic)");
        require(!event.erased || next.mayArriveAnyway, event, "is delivered after its erasure");
        require(!next.discarded || next.mayArriveAnyway || event.repeated, event, "is delivered after its discard");
        for (Expectation earlier : outstandingBefore(event)) {
            require(mayBePassed.test(earlier), event, "overtakes " + earlier.event + " (Ordered by key)");
            // Should a node take its type before the cursor has passed it, it is shown and not applied late.
            earlier.mayBeMissed |= earlier.mayBeIgnored;
        }
        if (!next.mayArriveAnyway && !next.mayComeLate && !event.repeated) {
            for (Expectation later : all()) {
                require(!later.delivered || !event.leads(later.event), event, "comes after " + later.event);
            }
        }
    }

    void require(boolean condition, Event event, String otherwise) {
        if (!condition) {
            throw new AssertionError("At %s, the event %s %s".formatted(name, event, otherwise));
        }
    }

    ExpectedLane copyFor(Map<UUID, Event> events) {
        var copy = new ExpectedLane(name);
        copy.taken.addAll(taken);
        copy.perhapsDismissed.addAll(perhapsDismissed);
        copy.removed = removed;
        expectations.forEach((id, expectation) -> copy.expectations.put(id, expectation.copyFor(events.get(id))));
        return copy;
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
