package org.eeoutbox.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.eeoutbox.config.Route;
import org.eeoutbox.rules.Text;
import org.eeoutbox.store.Lane;
import org.eeoutbox.store.Lanes;

/** Finds the lanes that have something due, whichever node moved it, and tries a bounded number of stalled ones. */
final class DueLanes {
    private static final Logger LOG = System.getLogger(DueLanes.class.getName());
    private static final int RETRIES = 16;

    private final Node node;
    private final Senders senders;
    private final Set<Route> leftToOthers = new HashSet<>();
    private Instant after = Instant.EPOCH;

    DueLanes(Node node, Senders senders) {
        this.node = node;
        this.senders = senders;
    }

    void offer() {
        Lanes lanes = node.store().lanes();
        var due = new ArrayList<>(lanes.due());
        var retries = new ArrayList<>(lanes.retries(Instant.EPOCH, RETRIES));
        boolean crowded = retries.size() == RETRIES;
        if (crowded) {
            // Those that have waited longest may be ones that this node cannot send, so a second page goes round.
            Instant from =
                    Collections.max(List.of(after, retries.get(RETRIES - 1).dueAt()));
            List<Lanes.Retry> more = lanes.retries(from, RETRIES);
            after = more.size() < RETRIES
                    ? Instant.EPOCH
                    : more.get(RETRIES - 1).dueAt();
            retries.addAll(more);
        }
        retries.forEach(retry -> due.add(retry.lane()));
        due.removeIf(this::isForOthers);
        senders.offerDue(due, crowded ? RETRIES : 0);
    }

    private boolean isForOthers(Lane lane) {
        Optional<String> obstacle = node.obstacle(lane.route());
        if (obstacle.isPresent() && leftToOthers.add(lane.route())) {
            LOG.log(
                    Level.WARNING,
                    "Topic %s waits for another node. This node %s"
                            .formatted(Text.quote(lane.topic()), obstacle.get()));
        }
        return obstacle.isPresent();
    }
}
