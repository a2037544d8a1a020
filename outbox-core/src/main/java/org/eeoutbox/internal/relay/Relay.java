package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.eeoutbox.internal.capture.Capture;
import org.eeoutbox.internal.config.CaptureSettings;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.lane.Routing;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.log.Move;
import org.eeoutbox.internal.log.Restores;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Troubles;
import org.eeoutbox.internal.receive.Inlet;
import org.eeoutbox.internal.receive.Receiver;
import org.eeoutbox.internal.receive.ReceiverLane;
import org.eeoutbox.internal.receive.Sources;
import org.eeoutbox.internal.resend.ResendLanes;
import org.eeoutbox.internal.resend.Resender;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.transport.Queues;
import org.eeoutbox.status.Duty;

/** One node's relay. {@link #tick} and {@link #wake} only start work on other threads, so they never block. */
public final class Relay {
    private static final Logger LOG = System.getLogger(Relay.class.getName());

    private static final Duration KEEP_LANES_EVERY = Duration.ofMinutes(1);

    private final TopicLanes lanes;
    private final Routing routing;
    private final Clock clock;
    private final Duration lease;
    private final Outage outage;
    private final RestoreWatch restores;
    private final Crews senders;
    private final LaneSetUp setUp;
    private final Troubles troubles;
    private final Map<Receiver, Job> receivers = new LinkedHashMap<>();
    private final Map<Capture, Job> captures = new LinkedHashMap<>();
    private final DueLanes dueLanes;
    private final Job mover;
    private final Job lookout;
    private final Job finder;
    private final Resender resender;
    private final Job resends;
    private long keptAt;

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
        this.troubles = troubles;
        setUp = new LaneSetUp(database, settings, routing.handlers());
        keptAt = clock.nanos();
        restores = new RestoreWatch(new Restores(database), setUp::keep);
        finder = new Job(threads, outage, Duty.DISPATCH, this::findWork);

        var runner = new TurnRunner(relay, new EventRules(settings.maxPayloadBytes()), routing, threads, clock, random);
        var batches = new Batches(database);
        var turns = new TopicTurns(lanes, batches, runner, settings, threads, clock, random, observer);
        senders = new Crews(
                new Senders(turns, Duty.SEND, relay.senders(), threads, clock, outage, finder::request),
                new Senders(turns, Duty.APPLY, relay.senders(), threads, clock, outage, finder::request),
                routing.handlers().lanes().keySet());
        dueLanes = new DueLanes(lanes, routing, senders);
        mover = new Job(
                threads,
                outage,
                Duty.MOVE,
                new Mover(
                        new ClaimingMove(database, batches, settings, clock),
                        senders,
                        restores,
                        threads,
                        clock,
                        observer)::move);
        var unannounced = new Lookout(new Move(database), mover, clock);
        lookout = new Job(threads, outage, Duty.DISPATCH, () -> restores.around(unannounced::look));
        resender = new Resender(new ResendLanes(database), runner, threads, clock, senders::isRunning);
        resends = new Job(threads, outage, Duty.RESEND, resender::step);
        BiConsumer<ReceiverSettings, Inlet.Opener> receive = (wanted, source) -> {
            var lane = new ReceiverLane(database, wanted, settings, restores::checkIfDue, topics -> {
                if (wanted.isCapture()) {
                    senders.published(topics, List.of(), threads);
                } else {
                    senders.received(wanted.topic());
                }
                observer.backlogChanged();
            });
            var receiver = new Receiver(lane, source, relay, threads, clock, random);
            receivers.put(receiver, new Job(threads, outage, Duty.RECEIVE, () -> restores.around(receiver::step)));
        };
        settings.receivers()
                .forEach(
                        wanted -> receive.accept(wanted, new Sources(wanted, settings, routing, new Queues(database))));
        for (CaptureSettings wanted : relay.enabled() ? settings.captures() : List.<CaptureSettings>of()) {
            var capture = new Capture(wanted, database, relay, clock);
            receive.accept(capture.receiver(), capture);
            captures.put(capture, new Job(threads, outage, Duty.DISPATCH, capture::measure));
        }
    }

    /** Stores this application's routes and lanes. */
    public void setUp() {
        captures.keySet().forEach(Capture::begin);
        setUp.save();
        captures.keySet().forEach(Capture::storeBeginning);
    }

    /** Call this each second. Ticks alone deliver everything. */
    public void tick() {
        watch();
        if (outage.isTimeToTry()) {
            finder.request();
        }
    }

    private void watch() {
        routing.handlers().watch(troubles);
        senders.watch();
        resender.watch();
        receivers.keySet().forEach(Receiver::watch);
    }

    private boolean findWork() {
        TopicLanes.Work work = restores.around(lanes::work);
        routing.tick(work.challenge());
        if (work.move() && !mover.isRunning()) {
            lookout.request();
        }
        start(Duty.MOVE, restores.saw(work.head()) || work.move(), mover::request);
        start(Duty.RESEND, work.resends(), resends::request);
        start(Duty.SEND, work.lanes(), dueLanes::offer);
        start(Duty.APPLY, work.lanes(), () -> {});
        receivers.values().forEach(Job::request);
        captures.values().forEach(Job::request);
        if (clock.hasPassed(KEEP_LANES_EVERY, keptAt)) {
            setUp.keepLanes();
            keptAt = clock.nanos();
        }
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
        var jobs = new ArrayList<>(List.of(mover, lookout, finder, resends));
        jobs.addAll(receivers.values());
        jobs.addAll(captures.values());
        jobs.forEach(Job::stop);
        senders.stop();
        long start = clock.nanos();
        while (jobs.stream().anyMatch(Job::isRunning) || senders.isRunning()) {
            if (clock.hasPassed(lease, start)) {
                LOG.log(Level.WARNING, "The relay is stopping with work in flight; another node will repeat it");
                break;
            }
            watch();
            clock.sleep(Duration.ofMillis(10));
        }
        receivers.keySet().forEach(Receiver::stop);
    }
}
