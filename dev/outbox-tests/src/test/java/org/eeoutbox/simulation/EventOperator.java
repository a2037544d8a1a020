package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.simulation.World.OPERATOR;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.Payload;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Step;
import org.eeoutbox.testing.Store;

/** An operator who replays, replaces, discards and erases single events, and has old ones removed. */
final class EventOperator {
    private final World world;
    private final Chance chance;
    private final Oracle oracle;
    private final Store store;

    EventOperator(World world) {
        this.world = world;
        chance = world.chance;
        oracle = world.oracle;
        store = world.store;
    }

    void resolveOne() {
        List<Place> parked = Place.inState(world, State.PARKED);
        if (!parked.isEmpty()) {
            resolve(chance.pick(parked), chance.random.nextBoolean());
        }
    }

    /** Returns false if nothing was parked. */
    boolean resolveAll() {
        List<Place> parked = Place.inState(world, State.PARKED);
        parked.forEach(place -> resolve(place, true));
        return !parked.isEmpty();
    }

    private void resolve(Place parked, boolean mendFirst) {
        ExpectedLane lane = parked.lane();
        Expectation expected = parked.expected();
        UUID id = parked.event().id;
        Endpoint at = lane.name.endpoint();
        world.presence.update();
        lane.require(
                expected.mayBeBlamed(world.database.millis()), parked.event(), "is parked without cause (Patient)");
        String action = chance.pick(List.of("replay", "replace", "discard"));
        chance.note(action + (lane.isConsumer() ? " at a consumer" : " at a destination"), parked);
        expected.owed = true;
        boolean done = switch (action) {
            case "replay" -> {
                if (mendFirst && lane.isConsumer()) {
                    expected.refused = false;
                } else if (mendFirst) {
                    parked.event().refused = false;
                }
                yield store.actions().replay(id, at, OPERATOR);
            }
            case "replace" -> {
                Payload correction = Payload.of(oracle.correct(lane, expected), Payload.JSON);
                yield store.actions().replace(id, at, (event, any) -> event.with(correction, null), OPERATOR);
            }
            default -> {
                expected.discard();
                yield store.actions().discard(id, at, OPERATOR);
            }
        };
        assertThat(done).as("%s of %s", action, parked).isTrue();
    }

    /** Events whose calls are under way are chosen more often. One that the queue still has would come again. */
    void erase() {
        List<Event> erasable = oracle.events().stream()
                .filter(event -> event.exists() && !event.erased && !world.calls.isCommitting(event))
                .filter(event -> !world.queue.left().contains(event.number))
                .toList();
        List<Event> inFlight = erasable.stream()
                .filter(event -> oracle.everywhere(event).stream().anyMatch(at -> at.inFlight > 0))
                .toList();
        if (!erasable.isEmpty()) {
            erase(chance.pick(inFlight.isEmpty() || chance.oneIn(3) ? erasable : inFlight));
        }
    }

    private void erase(Event event) {
        var target = new ErasureTarget(List.of(event.id), null, null, null);
        try {
            Step.all(after -> store.erasures().step(target, after, OPERATOR));
        } catch (Refusal busy) {
            assertThat(event.latest).as(busy.getMessage()).isEqualTo(Event.OPEN);
            return;
        }
        chance.note("erase", event);
        event.erased = true;
        // A node that has claimed a lane may have read the event already.
        List<String> claimed = world.database.run(
                "SELECT CASE WHEN kind = 'RESEND' THEN kind ELSE target END FROM outbox_lane WHERE topic = ? AND token IS NOT NULL",
                event.topic);
        event.mayBeResentAnyway = event.resendsInFlight > 0 || claimed.contains("RESEND");
        for (ExpectedLane lane : oracle.lanesOf(event)) {
            lane.of(event.id).recall();
            lane.of(event.id).mayArriveAnyway |=
                    claimed.contains(lane.name.endpoint().name());
        }
    }

    void runRetention(SimulatedNode node) {
        if (node.canRun()) {
            oracle.retentionHasRun = true;
            node.removeHistory(Duration.ofSeconds(1 + chance.random.nextInt(10)));
            if (!world.database.run("SELECT 1 FROM outbox_purged").isEmpty()) {
                chance.note("removal", node);
            }
        }
    }
}
