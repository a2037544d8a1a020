package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** The oracle's part for the rules of releases: which nodes count as running, and so which events may be passed over. */
final class Presence {
    /** A node counts as running for at least this long after it has said so. */
    private static final long RUNNING_MILLIS = 25_000;

    /** Its types wait for it at least this long, even if it has stopped cleanly. */
    private static final long GRACE_MILLIS = 40_000;

    /** A node that has just started counts as running for so long. */
    private static final long LONGEST_LIFE_MILLIS = 150_000;

    private static final long NOT_HEARD = -LONGEST_LIFE_MILLIS - 1;

    private final Oracle oracle;
    private final LongSupplier millis;
    private final Map<SimulatedNode, Long> heardAt = new LinkedHashMap<>();

    Presence(Oracle oracle, LongSupplier millis) {
        this.oracle = oracle;
        this.millis = millis;
    }

    /** The node has told the database that it is there. */
    void heard(SimulatedNode node) {
        update();
        heardAt.put(node, millis.getAsLong());
    }

    /** A node that did not renew would otherwise excuse every event that it misses. */
    void checkAllAreHeard() {
        assertThat(heardAt.keySet())
                .as("nodes that run without faults have said so")
                .allMatch(node -> !node.isAlive() || isHeardWithin(node, RUNNING_MILLIS));
    }

    /** Whether some node like this is surely known to be running. */
    boolean isRunning(Predicate<Release> kind) {
        return heardAt.keySet().stream()
                .anyMatch(node -> node.isAlive() && kind.test(node.release) && isHeardWithin(node, RUNNING_MILLIS));
    }

    /** Whether some node like this is alive, although the others may have given it up. */
    boolean isAlive(Predicate<Release> kind) {
        return heardAt.keySet().stream().anyMatch(node -> node.isAlive() && kind.test(node.release));
    }

    /** A node that has died counts as running for a while, and a restore can bring back one that has stopped. */
    boolean mayBeRunning(Predicate<Release> kind) {
        return isAlive(kind)
                || heardAt.keySet().stream()
                        .filter(node -> kind.test(node.release) && isHeardWithin(node, LONGEST_LIFE_MILLIS))
                        .anyMatch(node -> !node.hasStoppedCleanly() || oracle.restores > 0);
    }

    private boolean isHeardWithin(SimulatedNode node, long time) {
        return millis.getAsLong() - heardAt.get(node) <= time;
    }

    /** Notes the events that a consumer may pass over now. It is called before each check, and before that can end. */
    void update() {
        for (ExpectedLane lane : oracle.lanes()) {
            for (String type : Event.TYPES) {
                if (lane.isConsumer() && goesOnWithout(lane.name, type)) {
                    allowPassingOver(lane, type);
                }
            }
        }
    }

    private boolean goesOnWithout(ExpectedLane.Name lane, String type) {
        return isAlive(release -> release.has(lane) && !release.takes(lane, type))
                && heardAt.keySet().stream()
                        .noneMatch(node -> node.release.takes(lane, type) && isHeardWithin(node, GRACE_MILLIS));
    }

    private void allowPassingOver(ExpectedLane lane, String type) {
        for (Expectation expected : lane.all()) {
            Event event = expected.event;
            if (event.type.equals(type) && event.committed && (!expected.delivered || event.repeated)) {
                expected.mayBeMissed |= lane.taken.contains(type);
                expected.mayBeIgnored |= !lane.taken.contains(type) || lane.perhapsDismissed.contains(type);
            }
        }
    }

    /** Returns what makes it forget all that is heard later, as the database does. */
    Runnable backUp() {
        Map<SimulatedNode, Long> kept = Map.copyOf(heardAt);
        update();
        return () -> heardAt.replaceAll((node, at) -> kept.getOrDefault(node, NOT_HEARD));
    }
}
