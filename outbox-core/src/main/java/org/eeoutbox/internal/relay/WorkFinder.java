package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.internal.lane.DueLane;
import org.eeoutbox.internal.lane.DueQueries;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.status.Duty;

/** Asks the database what is due, whichever node caused it, and starts that. */
final class WorkFinder {
    private static final Logger LOG = System.getLogger(WorkFinder.class.getName());

    /** How many stalled lanes are tried at a tick. */
    private static final int RETRIES = 16;

    private final DueQueries due;
    private final TurnRunner runner;
    private final WorkerPools workers;
    private final Routing routing;
    private final RestoreWatch restores;
    private final DutyFailures failures;
    private final Job mover;
    private final Job poller;
    private final Set<Long> leftToOthers = new HashSet<>();
    private Instant after = Instant.EPOCH;

    WorkFinder(
            DueQueries due,
            TurnRunner runner,
            WorkerPools workers,
            Routing routing,
            RestoreWatch restores,
            DutyFailures failures,
            Job mover,
            Job poller) {
        this.due = due;
        this.runner = runner;
        this.workers = workers;
        this.routing = routing;
        this.restores = restores;
        this.failures = failures;
        this.mover = mover;
        this.poller = poller;
    }

    void find() {
        DueQueries.Work work = restores.around(due::work);
        routing.tick(work.challenge());
        if (work.move() && !mover.isRunning()) {
            poller.request();
        }
        if (restores.saw(work.head()) || work.move()) {
            mover.request();
        } else {
            failures.passed(Duty.MOVE);
        }
        List<Lane> lanes = work.lanes() ? offerDueLanes() : List.of();
        for (Lane.Kind kind : Lane.Kind.values()) {
            if (lanes.stream().noneMatch(lane -> lane.is(kind))) {
                failures.passed(kind.duty());
            }
        }
    }

    private List<Lane> offerDueLanes() {
        var retries = new ArrayList<>(due.retries(Instant.EPOCH, RETRIES));
        boolean crowded = retries.size() == RETRIES;
        if (crowded) {
            // Those that have waited longest may be ones that this node cannot serve, so a second page goes round.
            Instant first = retries.get(RETRIES - 1).dueAt();
            List<DueQueries.Retry> more = due.retries(first.isAfter(after) ? first : after, RETRIES);
            after = more.size() < RETRIES
                    ? Instant.EPOCH
                    : more.get(RETRIES - 1).dueAt();
            retries.addAll(more);
        }
        List<Lane> lanes = Stream.concat(due.all().stream(), retries.stream().map(DueQueries.Retry::lane))
                .map(DueLane::lane)
                .filter(this::canServe)
                .toList();
        workers.offerDue(lanes, crowded ? RETRIES : 0);
        return lanes;
    }

    private boolean canServe(Lane lane) {
        Optional<String> obstacle = runner.obstacle(lane);
        if (obstacle.isPresent() && leftToOthers.add(lane.id())) {
            LOG.log(Level.WARNING, "Topic %s waits for another node. This node %s".formatted(lane, obstacle.get()));
        }
        return obstacle.isEmpty();
    }
}
