package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Delivery;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;

/** Checks what operators are told against the oracle: an event that a lane has not delivered is in sight, for a reason. */
final class StatusChecks {
    private final World world;
    private final Oracle oracle;

    StatusChecks(World world) {
        this.world = world;
        oracle = world.oracle;
    }

    static Optional<LaneStatus> find(Status status, ExpectedLane.Name name) {
        return status.lanes().stream()
                .filter(lane ->
                        lane.topic().equals(name.topic()) && lane.endpoint().equals(name.endpoint()))
                .findAny();
    }

    /** What an event's page says is true at any moment. */
    void checkSomeEvent() {
        if (!oracle.events().isEmpty()) {
            checkPage(world.chance.pick(oracle.events()));
        }
    }

    /** Returns the state that each lane shows. */
    private Map<ExpectedLane, State> checkPage(Event event) {
        world.presence.update();
        Optional<EventDetail> page = world.store.details().detail(event.id, null, Tenants.ALL);
        var shown = new LinkedHashMap<ExpectedLane, State>();
        if (!event.exists()) {
            assertThat(page).as("the page of %s, which does not exist", event).isEmpty();
            return shown;
        }
        boolean onItsWay = page.map(found -> found.event().position() == null)
                .orElse(world.queue.left().contains(event.number));
        for (ExpectedLane lane : oracle.lanesOf(event)) {
            Expectation expected = lane.of(event.id);
            Optional<State> state = page.stream()
                    .flatMap(found -> found.deliveries().stream())
                    .filter(delivery -> delivery.endpoint().equals(lane.name.endpoint()))
                    .map(Delivery::state)
                    .findAny();
            if (state.isPresent()) {
                shown.put(lane, state.get());
                lane.require(mayShow(expected, state.get()), event, "is wrongly shown as " + state.get());
            } else if (!onItsWay && !event.repeated) {
                boolean removable = page.isEmpty() && oracle.retentionHasRun && expected.mayBeIgnored;
                lane.require(!expected.isOutstanding() || removable, event, "is out of sight (Never lost)");
            }
        }
        assertThat(page.isPresent() || onItsWay || oracle.retentionHasRun)
                .as("%s has a page", event)
                .isTrue();
        return shown;
    }

    private boolean mayShow(Expectation expected, State state) {
        return switch (state) {
            case SENT, APPLIED -> expected.delivered || expected.inherited;
            case LOGGED -> !expected.isOutstanding() || expected.mayBeIgnored || expected.event.repeated;
            case MISSED -> expected.mayBeMissed;
            case DISCARDED -> expected.discarded || expected.mayBeDiscarded;
            case ERASED -> expected.event.erased;
            case PARKED, RETRYING -> expected.mayBeBlamed(world.database.millis());
            case SCHEDULED, WAITING, HELD -> true;
        };
    }

    /** Contained, Patient and Never lost, once all that is left needs an operator or another release. */
    void checkAtRest() {
        var shown = new HashMap<ExpectedLane, Map<Event, State>>();
        oracle.lanes().forEach(lane -> shown.put(lane, new LinkedHashMap<>()));
        for (Event event : oracle.events()) {
            checkPage(event).forEach((lane, state) -> shown.get(lane).put(event, state));
        }
        Status status = world.store.backlog().status(Tenants.ALL);
        for (ExpectedLane lane : oracle.lanes()) {
            LaneStatus row = find(status, lane.name).orElseThrow();
            if (!row.leftOver()) {
                shown.get(lane).forEach((event, state) -> checkReason(lane, event, shown.get(lane)));
            }
            checkCounts(lane, row, shown.get(lane));
        }
        boolean missed = status.lanes().stream()
                .anyMatch(lane -> !lane.leftOver() && lane.types().stream().anyMatch(type -> type.missed() > 0));
        if (missed) {
            world.chance.note("events missed in sight", status.troubles());
            assertThat(status.troubles())
                    .as("True status, while events are missed")
                    .anyMatch(trouble -> trouble.duty() == Duty.TYPES);
        }
    }

    private void checkReason(ExpectedLane lane, Event event, Map<Event, State> shown) {
        Expectation expected = lane.of(event.id);
        State state = shown.get(event);
        boolean repeats = shown.keySet().stream().anyMatch(other -> other.repeated && other.sharesKeyWith(event));
        boolean behindParked = shown.entrySet().stream()
                .anyMatch(other -> other.getValue() == State.PARKED
                        && other.getKey().sharesKeyWith(event)
                        && !event.isBefore(other.getKey()));
        boolean explained = switch (state) {
            case SCHEDULED, WAITING, RETRYING -> false;
            case HELD -> behindParked || repeats;
            case LOGGED -> !expected.delivered || event.repeated;
            case SENT -> !expected.discarded;
            default -> true;
        };
        lane.require(explained, event, "stays " + state + " without a reason");
    }

    /** The status also counts the queue's repeats, of which a page shows only one. */
    private void checkCounts(ExpectedLane lane, LaneStatus row, Map<Event, State> shown) {
        boolean exact = lane.all().stream().noneMatch(expected -> expected.event.repeated);
        Counts counts = row.counts();
        checkCount(lane + ": parked", counts.parked(), count(shown, State.PARKED, null), exact);
        checkCount(lane + ": held", counts.held(), count(shown, State.HELD, null), exact);
        checkCount(lane + ": waiting", counts.waiting(), count(shown, State.WAITING, null), false);
        if (row.leftOver() && counts.waiting() > 0) {
            world.chance.note(lane.isConsumer() ? "left-over consumer" : "left-over destination", lane);
        }
        for (String type : Event.TYPES) {
            List<LaneStatus.Type> told =
                    row.types().stream().filter(one -> one.type().equals(type)).toList();
            long missed = told.stream().mapToLong(LaneStatus.Type::missed).sum();
            checkCount(lane + ": missed " + type, missed, count(shown, State.MISSED, type), exact);
            long ignored = shown.keySet().stream()
                    .filter(event -> event.type.equals(type) && shown.get(event) == State.LOGGED)
                    .filter(event -> lane.of(event.id).isOutstanding() && !event.repeated)
                    .count();
            checkCount(
                    lane + ": ignored " + type,
                    told.stream().mapToLong(LaneStatus.Type::ignored).sum(),
                    ignored,
                    false);
            if (ignored > 0) {
                world.chance.note("events passed over quietly", lane + " " + type);
            }
        }
    }

    private static long count(Map<Event, State> shown, State state, String type) {
        return shown.entrySet().stream()
                .filter(one -> one.getValue() == state
                        && (type == null || one.getKey().type.equals(type)))
                .count();
    }

    private static void checkCount(String what, long told, long shown, boolean exact) {
        assertThat(told).as(what).isBetween(shown, exact ? shown : Long.MAX_VALUE);
    }
}
