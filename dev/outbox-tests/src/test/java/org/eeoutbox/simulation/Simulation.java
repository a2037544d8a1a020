package org.eeoutbox.simulation;

import java.util.List;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;

/** One seeded run: producers, operators, deployments and nodes act at random, and then all is mended and checked. */
final class Simulation {
    private static final int STEPS = 60;

    /** Time enough to give up a node that died as it started, and then to catch up. */
    private static final long RESTS_WITHIN_MILLIS = 360_000;

    private final World world;
    private final Chance chance;
    private final Release first;
    private final Deployments deployments;
    private final Producers producers;
    private final EventOperator events;
    private final LaneOperator lanes;
    private final ResendChecks resends;
    private final FeedReader feed;
    private final StatusChecks status;

    Simulation(Chance chance, Journal journal, SimulatedDatabase database) {
        this.chance = chance;
        world = new World(chance, journal, database);
        List<Release> releases = Release.some(chance);
        first = releases.get(0);
        deployments = new Deployments(world, releases);
        producers = new Producers(world);
        events = new EventOperator(world);
        lanes = new LaneOperator(world);
        resends = new ResendChecks(world);
        feed = new FeedReader(world);
        status = new StatusChecks(world);

        world.sometimes(18, producers::publish);
        world.sometimes(7, producers::sendToReceiver);
        world.sometimes(3, node -> producers.cancel());
        world.sometimes(3, node -> producers.endOne());
        world.sometimes(6, node -> events.resolveOne());
        world.sometimes(2, node -> events.erase());
        world.sometimes(1, events::runRetention);
        world.sometimes(1, node -> resends.start());
        world.sometimes(2, node -> lanes.pauseOrResume());
        world.sometimes(2, node -> lanes.discardWaiting());
        world.sometimes(2, node -> lanes.rewind());
        world.sometimes(2, node -> lanes.rewindOrDismissType());
        world.sometimes(1, lanes::remove);
        world.sometimes(4, feed::poll);
        world.sometimes(1, node -> status.checkSomeEvent());
        world.sometimes(1, deployments::changeOne);
        world.sometimes(20, deployments::supervise);
    }

    void run() {
        // This gives a topic without a route its lane, which the oracle has from the first node's start.
        lanes.resumeTopics();
        world.meanwhile(STEPS, true);
        release();
        if (chance.oneIn(3)
                && !world.database.run("SELECT 1 FROM outbox_restore").isEmpty()) {
            List<Runnable> undo = backUp();
            for (int times = 1 + chance.random.nextInt(2); times > 0; times--) {
                world.meanwhile(STEPS, true);
                restore(undo);
            }
        }
        release();
        chance.endFaults();
        world.undisturbed(this::mendAndCheck);
        world.journal.throwIfFailed();
    }

    /** A deployment, and sometimes a quiet time after it, in which the grace of the nodes that have gone can end. */
    private void release() {
        deployments.deploy();
        world.meanwhile(STEPS, true);
        if (chance.oneIn(2)) {
            for (int rounds = 7 + chance.random.nextInt(4); rounds > 0; rounds--) {
                deployments.superviseAll();
                world.undisturbed(() -> world.round(10_000));
                world.meanwhile(3, true);
            }
            if (!chance.hasFaults()) {
                world.presence.checkAllAreHeard();
            }
        }
        world.meanwhile(STEPS, true);
    }

    private void endTransactions() {
        producers.endAll();
        world.calls.finishAll();
    }

    private List<Runnable> backUp() {
        world.undisturbed(this::endTransactions);
        world.journal.add("backup");
        world.database.backUp();
        return List.of(
                world.presence.backUp(),
                world.oracle.backUp(),
                world.broker.arrivals.backUp(),
                world.queue.backUp(),
                resends.backUp(),
                feed.backUp());
    }

    /** Each node is restarted, or else runs on through the outage. */
    private void restore(List<Runnable> undo) {
        world.undisturbed(() -> {
            endTransactions();
            // A receiver must have let go of its batch, whose events may be about to be undone.
            world.database.advance(world.queue.isBeingReceived() ? 10_000 : 0);
            world.nodes.forEach(SimulatedNode::meetAnOutage);
            endTransactions();
        });
        chance.note("restore", "");
        world.database.advance(1000);
        world.database.restore();
        undo.forEach(Runnable::run);
        deployments.afterRestore();
    }

    /** The nodes that happen to run must come to rest by themselves. Then a last release serves every lane. */
    private void mendAndCheck() {
        world.journal.add("the faults end");
        endTransactions();
        deployments.superviseAll();
        lanes.resumeAll();
        settle();
        status.checkAtRest();

        deployments.replaceAll(first.serving(world.oracle.lanes()));
        do {
            settle();
        } while (lanes.settleMissedTypes() || events.resolveAll());
        status.checkAtRest();
        new FinalChecks(world).check();
        resends.check();
        feed.checkHasReadAll();
    }

    /** Ticks, and nothing else, until all that is left needs an operator or another release. */
    private void settle() {
        long start = world.database.millis();
        for (int rounds = 0; rounds == 0 || !isAtRest(); rounds++) {
            if (world.database.millis() - start > RESTS_WITHIN_MILLIS) {
                throw new AssertionError(
                        "Delivery did not resume: " + world.store.backlog().status(Tenants.ALL));
            }
            world.round(rounds < 3 ? 3000 : 12_000);
        }
    }

    private boolean isAtRest() {
        String busy = """
                SELECT 1 FROM outbox_pending UNION ALL SELECT 1 FROM outbox_resend WHERE state = 'RUNNING' UNION ALL
                SELECT 1 FROM outbox_held h JOIN outbox_lane l ON l.id = h.lane_id WHERE h.due_at IS NOT NULL AND l.state = 'ACTIVE'""";
        if (!world.database.run(busy).isEmpty()
                || (mayReceive() && !world.queue.left().isEmpty())) {
            return false;
        }
        Status now = world.store.backlog().status(Tenants.ALL);
        return world.oracle.lanes().stream().allMatch(lane -> {
            LaneStatus shown =
                    StatusChecks.find(now, lane.name).orElseThrow(() -> new AssertionError("The status lacks " + lane));
            return world.presence.isAlive(release -> release.has(lane.name))
                    ? !shown.leftOver()
                            && shown.counts().waiting() + shown.counts().retrying() == 0
                    : shown.leftOver();
        });
    }

    /** A receiver leaves its messages where they are while its topic has no consumer. */
    private boolean mayReceive() {
        return world.presence.isAlive(Release::receives)
                && world.presence.isAlive(release -> release.hasConsumerOf(first.receivedTopic()));
    }
}
