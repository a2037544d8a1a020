package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;

/** Checks that nothing is left, and that the totals are true, once every lane is served and every event dealt with. */
final class FinalChecks {
    private final World world;
    private final Oracle oracle;

    FinalChecks(World world) {
        this.world = world;
        oracle = world.oracle;
    }

    void check() {
        Status status = world.store.backlog().status(Tenants.ALL);
        assertThat(status.total()).isEqualTo(Counts.NONE);
        assertThat(status.troubles()).as("troubles").isEmpty();
        for (ExpectedLane lane : oracle.lanes()) {
            for (Expectation expected : lane.all()) {
                lane.require(
                        !expected.isOutstanding() || expected.mayBeIgnored, expected.event, "never came (Never lost)");
            }
        }
        checkSearch();
        checkSentCounts();
        checkAttempts();
        assertThat(world.database.run(
                        "SELECT event_id FROM outbox_log WHERE payload IS NOT NULL OR event_key IS NOT NULL"))
                .as("erased content")
                .noneMatch(id -> oracle.event(UUID.fromString(id)).erased);
        if (oracle.restores == 0 && !oracle.retentionHasRun) {
            assertThat(world.database.run("SELECT COALESCE(MAX(log_position), 0) - COUNT(*) FROM outbox_log"))
                    .as("gaps")
                    .containsExactly("0");
        }
    }

    /** Each kept event is found by its key, with the state of the lane that most needs attention. */
    private void checkSearch() {
        var states = new HashMap<UUID, State>();
        Stream.of("k", "l", "m")
                .flatMap(key ->
                        world.store.search().search(key, null, new Paging(null, 1000), Tenants.ALL).items().stream())
                .forEach(found -> states.put(found.id(), found.state()));
        Set<String> kept = Set.copyOf(world.database.run("SELECT event_id FROM outbox_log WHERE replaces IS NULL"));
        assertThat(states.keySet())
                .isEqualTo(oracle.events().stream()
                        .filter(event -> event.exists() && event.key != null && !event.received && !event.erased)
                        .filter(event -> !oracle.retentionHasRun || kept.contains(event.id.toString()))
                        .map(event -> event.id)
                        .collect(Collectors.toSet()));
        states.forEach((id, state) ->
                assertThat(state).as("the state of %s", oracle.event(id)).isIn(finalStates(oracle.event(id))));
    }

    private List<State> finalStates(Event event) {
        List<Expectation> all = oracle.everywhere(event);
        var states = new ArrayList<State>();
        if (all.stream().anyMatch(at -> at.discarded || at.mayBeDiscarded)) {
            states.add(State.DISCARDED);
        }
        if (oracle.atDestinations(event).stream().noneMatch(at -> at.discarded && !at.mayBeDiscarded)) {
            boolean sent = oracle.atDestinations(event).stream().anyMatch(at -> at.delivered && !at.mayBeDiscarded);
            states.addAll(
                    sent
                            ? List.of(State.SENT)
                            : List.of(
                                    State.SENT,
                                    all.stream().anyMatch(at -> at.delivered) ? State.APPLIED : State.LOGGED));
        }
        return states;
    }

    /** A delivery is counted once, unless its record was lost and the event then given up. */
    private void checkSentCounts() {
        List<Expectation> sent = oracle.events().stream()
                .flatMap(event -> oracle.atDestinations(event).stream())
                .filter(at -> at.delivered)
                .toList();
        long sure = sent.stream()
                .filter(at -> !at.discarded && !at.mayBeDiscarded && !at.event.erased)
                .count();
        assertThat(world.store.statistics().totals().sent().values().stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .as("counted as sent")
                .isBetween(sure, (long) sent.size());
    }

    private void checkAttempts() {
        String attempts = """
                SELECT DISTINCT l.topic, l.kind, l.target, g.event_id
                  FROM outbox_attempt a JOIN outbox_lane l ON l.id = a.lane_id JOIN outbox_log g ON g.log_position = a.log_position""";
        for (String row : world.database.run(attempts)) {
            Place place = Place.parse(oracle, row);
            place.lane()
                    .require(
                            place.expected().mayBeBlamed(world.database.millis()),
                            place.event(),
                            "was blamed (Patient)");
        }
    }
}
