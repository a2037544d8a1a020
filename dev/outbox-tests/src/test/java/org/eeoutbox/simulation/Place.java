package org.eeoutbox.simulation;

import java.util.List;
import java.util.UUID;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.State;

/** An event at a lane, as an operator finds it in a list. */
record Place(ExpectedLane lane, Expectation expected) {
    private static final String HELD = """
            SELECT l.topic, l.kind, l.target, h.event_id FROM outbox_held h JOIN outbox_lane l ON l.id = h.lane_id
             WHERE h.state = ? ORDER BY h.log_position, l.id""";

    static List<Place> inState(World world, State state) {
        return world.database.run(HELD, state.name()).stream()
                .map(row -> parse(world.oracle, row))
                .toList();
    }

    /** The row has a lane's topic, kind and target, and an event's id. */
    static Place parse(Oracle oracle, String row) {
        String[] words = row.split(" ", -1);
        ExpectedLane lane =
                oracle.lane(new ExpectedLane.Name(words[0], new Endpoint(Endpoint.Kind.valueOf(words[1]), words[2])));
        return new Place(lane, lane.of(UUID.fromString(words[3])));
    }

    Event event() {
        return expected.event;
    }

    @Override
    public String toString() {
        return expected.event + " at " + lane;
    }
}
