package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.lane.Routing;

/** Finds the lanes that have something due, whichever node moved it, and tries a bounded number of stalled ones. */
final class DueLanes {
    private static final Logger LOG = System.getLogger(DueLanes.class.getName());
    private static final int RETRIES = 16;

    private final TopicLanes lanes;
    private final Routing routing;
    private final Crews senders;
    private final Set<Route> leftToOthers = new HashSet<>();
    private Instant after = Instant.EPOCH;

    DueLanes(TopicLanes lanes, Routing routing, Crews senders) {
        this.lanes = lanes;
        this.routing = routing;
        this.senders = senders;
    }

    void offer() {

        var due = new ArrayList<>(lanes.due());
        var retries = new ArrayList<>(lanes.retries(Instant.EPOCH, RETRIES));
        boolean crowded = retries.size() == RETRIES;
        if (crowded) {
            // Those that have waited longest may be ones that this node cannot send, so a second page goes round.
            Instant from =
                    Collections.max(List.of(after, retries.get(RETRIES - 1).dueAt()));
            List<TopicLanes.Retry> more = lanes.retries(from, RETRIES);
            after = more.size() < RETRIES
                    ? Instant.EPOCH
                    : more.get(RETRIES - 1).dueAt();
            retries.addAll(more);
        }
        retries.forEach(retry -> due.add(retry.lane()));
        due.removeIf(this::isForOthers);
        senders.offerDue(due, crowded ? RETRIES : 0);
    }

    private boolean isForOthers(TopicLane lane) {
        Optional<String> obstacle = routing.obstacle(lane);
        if (obstacle.isPresent() && leftToOthers.add(lane.route())) {
            LOG.log(
                    Level.WARNING,
                    "Topic %s waits for another node. This node %s".formatted(lane.name(), obstacle.get()));
        }
        return obstacle.isPresent();
    }
}
