package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.simulation.World.OPERATOR;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.eeoutbox.internal.control.Change;
import org.eeoutbox.internal.control.LaneActions;
import org.eeoutbox.internal.control.MissedEvents;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.State;

/** An operator who pauses, empties, rewinds and removes lanes, and rewinds or dismisses the types that they have missed. */
final class LaneOperator {
    private static final String AFTER_CURSOR = """
            SELECT event_id FROM outbox_log g JOIN outbox_lane l ON l.topic = g.topic
             WHERE l.topic = ? AND l.target = ? AND log_position > cursor_position AND replaces IS NULL
               AND (origin IS NULL OR l.kind = 'CONSUMER')""";

    private final World world;
    private final Chance chance;
    private final Oracle oracle;
    private final Presence presence;
    private final LaneActions actions;
    private final MissedEvents missed;

    LaneOperator(World world) {
        this.world = world;
        chance = world.chance;
        oracle = world.oracle;
        presence = world.presence;
        actions = world.store.lanes();
        missed = world.store.missed();
    }

    void pauseOrResume() {
        ExpectedLane.Name lane = chance.pick(oracle.lanes()).name;
        boolean pause = chance.oneIn(3);
        boolean whole = chance.oneIn(3);
        chance.note(pause ? "pause a lane" : "resume a lane", whole ? lane.topic() : lane);
        actions.setPaused(lane.topic(), whole ? null : lane.endpoint(), pause, OPERATOR);
    }

    void resumeTopics() {
        Release.TOPICS.forEach(topic -> actions.setPaused(topic, null, false, OPERATOR));
    }

    void resumeAll() {
        resumeTopics();
        oracle.lanes().forEach(lane -> actions.setPaused(lane.name.topic(), lane.name.endpoint(), false, OPERATOR));
    }

    /** Only the tables can say where a cursor stands. */
    private List<Expectation> afterCursor(ExpectedLane lane) {
        return world
                .database
                .run(AFTER_CURSOR, lane.name.topic(), lane.name.endpoint().name())
                .stream()
                .map(id -> lane.of(UUID.fromString(id)))
                .toList();
    }

    void discardWaiting() {
        ExpectedLane lane = chance.pick(oracle.lanes());
        List<Expectation> waiting = afterCursor(lane);
        if (actions.discard(lane.name.topic(), lane.name.endpoint(), Long.MAX_VALUE, OPERATOR)
                instanceof Change.Done done) {
            chance.note(
                    "discard waiting events",
                    lane + " " + waiting.stream().map(at -> at.event).toList());
            long unmarked = waiting.stream()
                    .filter(at -> !(lane.isConsumer() && at.delivered))
                    .count();
            assertThat(done.events()).as("discarded").isBetween(unmarked, (long) waiting.size());
            for (Expectation expected : waiting) {
                expected.discard();
                expected.event.touched |= !lane.isConsumer();
            }
        }
    }

    void rewind() {
        List<ExpectedLane> consumers =
                oracle.lanes().stream().filter(ExpectedLane::isConsumer).toList();
        if (consumers.isEmpty()) {
            return;
        }
        ExpectedLane lane = chance.pick(consumers);
        String topic = lane.name.topic();
        String consumer = lane.name.endpoint().name();
        List<String> passed = world.database.run("""
                SELECT log_position FROM outbox_log g JOIN outbox_lane l ON l.topic = g.topic
                 WHERE l.topic = ? AND l.target = ? AND log_position <= cursor_position ORDER BY log_position""", topic, consumer);
        if (passed.isEmpty()) {
            return;
        }
        var from = new LogRange.Position(Long.parseLong(chance.pick(passed)));
        try {
            if (world.store.rewinds().rewind(topic, consumer, from, OPERATOR) instanceof Change.Done) {
                chance.note("rewind", lane + " from " + from.value());
                presence.update();
                afterCursor(lane).forEach(Expectation::bringBack);
            }
        } catch (HistoryGone gone) {
            assertThat(oracle.retentionHasRun).as(gone.getMessage()).isTrue();
        }
    }

    void rewindOrDismissType() {
        List<Place> all = Place.inState(world, State.MISSED);
        if (!all.isEmpty()) {
            settleType(chance.pick(all), all, !chance.oneIn(3));
        }
    }

    /** Deals with one missed type, and returns false if there is none. */
    boolean settleMissedTypes() {
        List<Place> all = Place.inState(world, State.MISSED);
        if (!all.isEmpty()) {
            settleType(all.get(0), all, !chance.oneIn(4));
        }
        return !all.isEmpty();
    }

    private void settleType(Place one, List<Place> all, boolean rewinds) {
        ExpectedLane lane = one.lane();
        String type = one.event().type;
        List<Expectation> events = all.stream()
                .filter(place -> place.lane() == lane && place.event().type.equals(type))
                .map(Place::expected)
                .toList();
        presence.update();
        events.forEach(at -> lane.require(at.mayBeMissed, at.event, "was missed, although a node took its type"));
        if (rewinds) {
            rewindType(lane, type, events);
        } else {
            dismissType(lane, type, events);
        }
    }

    private void rewindType(ExpectedLane lane, String type, List<Expectation> events) {
        Predicate<Release> takes = release -> release.takes(lane.name, type);
        try {
            if (missed.rewind(lane.name.topic(), lane.name.endpoint().name(), type, OPERATOR)
                    instanceof Change.Done done) {
                chance.note("rewind a type", lane + " " + type);
                assertThat(presence.mayBeRunning(takes))
                        .as("a node takes %s", type)
                        .isTrue();
                assertThat(done.events()).as("rewound").isEqualTo(events.size());
                events.forEach(Expectation::bringBack);
            }
        } catch (Refusal noHandler) {
            chance.note("rewind of a type refused", lane + " " + type);
            assertThat(presence.isRunning(takes)).as(noHandler.getMessage()).isFalse();
        }
    }

    private void dismissType(ExpectedLane lane, String type, List<Expectation> events) {
        Predicate<Release> takes = release -> release.takes(lane.name, type);
        chance.note("dismiss a type", lane + " " + type);
        assertThat(missed.dismiss(lane.name.topic(), lane.name.endpoint().name(), type, OPERATOR))
                .as("dismissed")
                .isEqualTo(events.size());
        events.forEach(Expectation::discard);
        if (!presence.mayBeRunning(takes)) {
            lane.taken.remove(type);
        } else if (!presence.isRunning(takes)) {
            lane.perhapsDismissed.add(type);
        }
    }

    /** It leaves alone a lane whose node may have been given up, since the oracle could not tell when that begins again. */
    void remove(SimulatedNode node) {
        var names =
                new ArrayList<>(oracle.lanes().stream().map(lane -> lane.name).toList());
        names.add(new ExpectedLane.Name(node.release.receivedTopic(), Release.RECEIVER));
        List<ExpectedLane.Name> unused = names.stream()
                .filter(one -> !presence.isAlive(release -> release.has(one)))
                .toList();
        ExpectedLane.Name name = chance.pick(unused.isEmpty() || chance.oneIn(2) ? names : unused);
        List<ExpectedLane> lane =
                oracle.lanes().stream().filter(one -> one.name.equals(name)).toList();
        boolean served = presence.isRunning(release -> release.has(name));
        if (!served
                && (presence.isAlive(release -> release.has(name))
                        || lane.stream().flatMap(one -> one.all().stream()).anyMatch(at -> at.inFlight > 0))) {
            return;
        }
        List<Expectation> waiting =
                lane.stream().flatMap(one -> afterCursor(one).stream()).toList();
        try {
            if (actions.remove(name.topic(), name.endpoint(), OPERATOR) instanceof Change.Done) {
                chance.note("remove a lane", name);
                assertThat(served)
                        .as("%s is removed while a running node serves it", name)
                        .isFalse();
                presence.update();
                lane.forEach(ExpectedLane::remove);
                waiting.forEach(expected -> expected.waitedAtRemoval = true);
            }
        } catch (Refusal inUse) {
            chance.note("removal refused", name);
        }
    }
}
