package org.eeoutbox.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eeoutbox.Envelope;
import org.eeoutbox.spi.Outgoing;

/** Checks each message that reaches the broker against the oracle. Those of resends are kept for {@link ResendChecks}. */
final class Arrivals {
    private final World world;
    private final boolean mayRepeat;
    private final List<Copy> copies = new ArrayList<>();

    /** What each position has stood for, in any history. */
    private final Map<Long, String> positions = new HashMap<>();

    private record Copy(String queue, Envelope message) {}

    Arrivals(World world, boolean mayRepeat) {
        this.world = world;
        this.mayRepeat = mayRepeat;
    }

    private ExpectedLane laneOf(String queue, Envelope message) {
        return world.oracle.lane(ExpectedLane.Name.ofQueue(world.oracle.event(message.id()).topic, queue));
    }

    void countInFlight(String queue, List<Outgoing> messages, int change) {
        for (Outgoing message : messages) {
            if (queue.startsWith(ResendChecks.QUEUE)) {
                world.oracle.event(message.envelope().id()).resendsInFlight += change;
            } else {
                Expectation expected =
                        laneOf(queue, message.envelope()).of(message.envelope().id());
                expected.inFlight += change;
                expected.event.touched = true;
            }
        }
    }

    void stored(String queue, Envelope message) {
        Event event = world.oracle.event(message.id());
        assertThat(positions.computeIfAbsent(message.position(), position -> event.payload))
                .as("what a position stands for")
                .isEqualTo(event.payload);
        if (queue.startsWith(ResendChecks.QUEUE)) {
            assertThat(event.erased && !event.mayBeResentAnyway)
                    .as("%s is resent after its erasure", event)
                    .isFalse();
            copies.add(new Copy(queue, message));
            return;
        }
        ExpectedLane lane = laneOf(queue, message);
        Expectation expected = lane.of(message.id());
        world.chance.note("sent", event + " at " + lane);
        world.oracle.checkContent(lane, expected, message);
        if (expected.delivered) {
            lane.require(mayRepeat || expected.mayArriveAnyway, event, "is repeated without cause (At least once)");
        } else {
            lane.checkIsNext(expected, earlier -> false);
            if (world.oracle.atDestinations(event).stream().anyMatch(other -> other.delivered)) {
                world.chance.note("fan-out", event);
            }
            expected.delivered = true;
        }
    }

    /** The broker may know a message from a time that a restore has undone, or from a lane that was removed. */
    void recognised(String queue, Envelope message) {
        boolean arrived = queue.startsWith(ResendChecks.QUEUE)
                ? copiesAt(queue).stream().anyMatch(copy -> copy.id().equals(message.id()))
                : laneOf(queue, message).of(message.id()).delivered;
        if (!arrived) {
            world.chance.note("duplicate from another history", queue);
            stored(queue, message);
        }
    }

    List<Envelope> copiesAt(String queue) {
        return copies.stream()
                .filter(copy -> copy.queue().equals(queue))
                .map(Copy::message)
                .toList();
    }

    Runnable backUp() {
        int count = copies.size();
        return () -> copies.subList(count, copies.size()).clear();
    }
}
