package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.Store;

/** What producers and operators did, kept apart from the database, and the guarantees as checks against it. */
final class History {
    static final class Published implements Cloneable {
        UUID id;
        int number;
        String topic;
        String key;
        String payload;
        long dueMillis;
        boolean guilty;
        boolean discarded;
        boolean mayArriveAnyway;
        boolean erased;

        Published copy() {
            try {
                return (Published) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        List<String> orderedWith() {
            return List.of(topic, key == null ? id.toString() : key);
        }
    }

    private static final Comparator<Published> LOG_ORDER =
            Comparator.<Published>comparingLong(event -> event.dueMillis).thenComparingInt(event -> event.number);

    private final SimulatedDatabase database;
    private final SimulatedBroker broker;
    private final boolean faults;
    private final Map<UUID, Published> events = new LinkedHashMap<>();

    private int restores;
    private boolean removals;

    History(SimulatedDatabase database, SimulatedBroker broker, boolean faults) {
        this.database = database;
        this.broker = broker;
        this.faults = faults;
    }

    Published publish(String topic, String key, boolean malformed, long delayMillis) {
        var event = new Published();
        event.number = events.size() + 1;
        event.id = new UUID(0, event.number);
        event.topic = topic;
        event.key = key;
        event.payload = (malformed ? "{" : "") + event.number + "." + restores;
        event.dueMillis = database.millis() + delayMillis;
        event.guilty = malformed;
        events.put(event.id, event);
        database.run(
                "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload, created_at, due_at) VALUES (?, ?, 'T', ?, ?, ?, ?)",
                event.id,
                topic,
                key,
                event.payload,
                database.time(database.millis()),
                delayMillis == 0 ? null : database.time(event.dueMillis));
        return event;
    }

    void refuse(Published event) {
        event.guilty = true;
        broker.refused.add(event.payload);
    }

    void mend(UUID id) {
        broker.refused.remove(events.get(id).payload);
    }

    Payload correct(UUID id) {
        Published event = events.get(id);
        event.payload = "[" + event.payload.replaceAll("[^\\d.]", "") + "]";
        return Payload.of(event.payload, Payload.JSON);
    }

    UUID discard(UUID id) {
        events.get(id).discarded = true;
        return id;
    }

    /** A commit that was already on its way cannot be recalled, and may arrive at any time. */
    void discardInFlight(UUID id) {
        events.get(discard(id)).mayArriveAnyway = broker.committing.contains(id);
    }

    List<UUID> ids() {
        return List.copyOf(events.keySet());
    }

    /** One that has not arrived must never, unless a batch that has it may be in flight. */
    void erase(UUID id) {
        Published event = events.get(id);
        if (!event.erased) {
            event.erased = true;
            event.mayArriveAnyway |= broker.committing.contains(id)
                    || !database.run("SELECT 1 FROM outbox_lane WHERE topic = ? AND token IS NOT NULL", event.topic)
                            .isEmpty();
            event.discarded = true;
        }
    }

    boolean isSent(UUID id) {
        return !events.get(id).discarded;
    }

    /** A resend gives nothing that was discarded, and the latest correction. */
    void checkWasSent(String topic, Envelope copy) {
        Published event = events.get(copy.id());
        assertThat(List.of(topic, copy.payload().text())).containsExactly(event.topic, event.payload);
        assertThat(!event.discarded || (event.erased && event.mayArriveAnyway))
                .as("event %s may be resent", event.number)
                .isTrue();
    }

    private boolean isErased(UUID id) {
        return events.get(id).erased;
    }

    void noteRetention() {
        removals = true;
    }

    /** Later events get the ids of those that were undone, with other payloads. */
    Runnable backUp() {
        List<Published> kept = events.values().stream().map(Published::copy).toList();
        return () -> {
            restores++;
            events.clear();
            kept.forEach(event -> events.put(event.id, event.copy()));
        };
    }

    /** Without those of resends. */
    private List<SimulatedBroker.Arrival> arrivals() {
        return broker.arrivals.stream()
                .filter(arrival -> !arrival.topic().startsWith(ResendChecks.QUEUE))
                .toList();
    }

    void checkWhatOperatorsAreTold(Store store) {
        var states = new HashMap<UUID, State>();
        Stream.of("k", "l", "m")
                .flatMap(key -> store.search().search(key, null, new Paging(null, 1000), Tenants.ALL).items().stream())
                .forEach(found -> states.put(found.id(), found.state()));
        Set<String> kept = Set.copyOf(database.run("SELECT event_id FROM outbox_log WHERE replaces IS NULL"));
        assertThat(states)
                .isEqualTo(events.values().stream()
                        .filter(event ->
                                event.key != null && !event.erased && (!removals || kept.contains(event.id.toString())))
                        .collect(Collectors.toMap(
                                event -> event.id, event -> event.discarded ? State.DISCARDED : State.SENT)));
        long sent = toBeSent().size();
        long erasedLate = events.values().stream()
                .filter(event -> event.erased && event.mayArriveAnyway)
                .count();
        assertThat(store.statistics().totals().sent().values().stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .as("counted as sent")
                .isBetween(sent, sent + erasedLate);
        assertThat(database.run("SELECT event_id FROM outbox_log WHERE payload IS NOT NULL OR event_key IS NOT NULL"))
                .as("erased content")
                .noneMatch(id -> isErased(UUID.fromString(id)));
    }

    /** Contained, Patient, and Never lost: each unsent event is visible, and there is a reason for it. */
    void checkOnlyTheGuiltyAndTheirKeysAreLeft(Counts counts) {
        Set<UUID> arrived =
                arrivals().stream().map(arrival -> arrival.event().id()).collect(Collectors.toSet());
        var blocked = new HashSet<List<String>>();
        int unsent = 0;
        for (Published event : toBeSent()) {
            if (!arrived.contains(event.id)) {
                unsent++;
                assertThat(!blocked.add(event.orderedWith()) || event.guilty)
                        .as("event %s is unsent for a reason", event.number)
                        .isTrue();
            }
        }
        assertThat(counts.parked()).as("parked").isEqualTo(blocked.size());
        assertThat(counts.held()).as("held").isEqualTo(unsent - blocked.size());
    }

    void checkTheEnd(Counts counts) {
        assertThat(counts).isEqualTo(Counts.NONE);
        var seen = new HashSet<UUID>();
        var firsts = new ArrayList<Published>();
        for (SimulatedBroker.Arrival arrival : arrivals()) {
            Published event = events.get(arrival.event().id());
            assertThat(List.of(arrival.topic(), arrival.event().payload().text()))
                    .containsExactly(event.topic, event.payload);
            assertThat(arrival.millis())
                    .as("arrival of event %s", event.number)
                    .isGreaterThanOrEqualTo(event.dueMillis);
            if (seen.add(event.id) && !event.mayArriveAnyway) {
                firsts.add(event);
            }
        }
        assertThat(byKey(firsts)).as("Never lost, and Ordered by key").isEqualTo(byKey(toBeSent()));
        if (!faults || broker.detectsDuplicates) {
            assertThat(arrivals().size()).as("At least once: messages").isEqualTo(seen.size());
        }
        assertThat(database.run(
                        "SELECT event_id FROM outbox_attempt a JOIN outbox_log g ON g.log_position = a.log_position"))
                .as("Patient")
                .allMatch(id -> events.get(UUID.fromString(id)).guilty);
        if (restores == 0 && !removals) {
            assertThat(database.run("SELECT COALESCE(MAX(log_position), 0) - COUNT(*) FROM outbox_log"))
                    .as("gaps")
                    .containsExactly("0");
        }
    }

    private List<Published> toBeSent() {
        return events.values().stream()
                .filter(event -> !event.discarded)
                .sorted(LOG_ORDER)
                .toList();
    }

    private static Map<List<String>, List<Integer>> byKey(List<Published> events) {
        return events.stream()
                .collect(Collectors.groupingBy(
                        Published::orderedWith, Collectors.mapping(event -> event.number, Collectors.toList())));
    }
}
