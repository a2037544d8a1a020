package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.log.Restores;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.resend.ResendLanes;
import org.eeoutbox.internal.resend.Resender;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.status.Duty;

/** One node's relay. {@link #tick} and {@link #wake} only start work on other threads, so they never block. */
public final class Relay {
    private static final Logger LOG = System.getLogger(Relay.class.getName());

    private final TopicLanes lanes;
    private final Routing routing;
    private final Clock clock;
    private final Duration lease;
    private final Outage outage;
    private final RestoreWatch restores;
    private final Senders senders;
    private final DueLanes dueLanes;
    private final Job mover;
    private final Job finder;
    private final Resender resender;
    private final Job resends;

    /** The executor runs each task at once on a thread of its own; the relay bounds their number. */
    public Relay(
            Database database,
            Settings settings,
            Routing routing,
            Executor threads,
            Clock clock,
            RandomGenerator random,
            Troubles troubles,
            Observer observer) {
        this.routing = routing;
        this.clock = clock;
        RelaySettings relay = settings.relay();
        lease = relay.lease();
        lanes = new TopicLanes(database);
        outage = new Outage(troubles, relay.stall(), clock, random);
        restores = new RestoreWatch(new Restores(database));
        finder = new Job(threads, outage, Duty.DISPATCH, this::findWork);

        var runner = new TurnRunner(relay, new EventRules(settings.maxPayloadBytes()), routing, threads, clock, random);
        var turns = new TopicTurns(lanes, new Batches(database), runner, settings, threads, random, observer);
        senders = new Senders(turns, relay.senders(), threads, clock, outage, finder::request);
        dueLanes = new DueLanes(lanes, routing, senders);
        mover = new Job(
                threads, outage, Duty.MOVE, new Mover(new Move(database), senders, restores, clock, observer)::move);
        resender = new Resender(new ResendLanes(database), runner, threads, clock, senders::isRunning);
        resends = new Job(threads, outage, Duty.RESEND, resender::step);
    }

    /** Call this each second. Ticks alone deliver everything. */
    public void tick() {
        senders.watch();
        resender.watch();
        if (outage.isTimeToTry()) {
            finder.request();
        }
    }

    private boolean findWork() {
        TopicLanes.Work work = restores.around(lanes::work);
        routing.tick(work.challenge());
        start(Duty.MOVE, restores.saw(work.head()) || work.move(), mover::request);
        start(Duty.RESEND, work.resends(), resends::request);
        start(Duty.SEND, work.lanes(), dueLanes::offer);
        return false;
    }

    private void start(Duty duty, boolean due, Runnable work) {
        if (due) {
            work.run();
        } else {
            outage.passed(duty);
        }
    }

    /** Call this after a commit that published, to send sooner than the next tick would. */
    public void wake() {
        mover.request();
    }

    /** Call this after a resend has been started. */
    public void wakeResends() {
        resends.request();
    }

    /** Finishes the batches in flight, which releases their leases, and starts no more. */
    public void stop() {
        mover.stop();
        finder.stop();
        resends.stop();
        senders.stop();
        long start = clock.nanos();
        while (mover.isRunning() || finder.isRunning() || resends.isRunning() || senders.isRunning()) {
            if (clock.hasPassed(lease, start)) {
                LOG.log(Level.WARNING, "The relay is stopping with work in flight; another node will repeat it");
                return;
            }
            senders.watch();
            resender.watch();
            clock.sleep(Duration.ofMillis(10));
        }
    }
}
