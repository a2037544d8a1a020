package org.eeoutbox.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.eeoutbox.status.Duty;
import org.eeoutbox.store.Lanes;

/** One node's relay. {@link #tick} and {@link #wake} only start work on other threads, so they never block. */
public final class Relay {
    private static final Logger LOG = System.getLogger(Relay.class.getName());

    private final Node node;
    private final Outage outage;
    private final RestoreWatch restores;
    private final Senders senders;
    private final DueLanes dueLanes;
    private final Job mover;
    private final Job finder;
    private final Resender resender;
    private final Job resends;

    public Relay(Node node) {
        this.node = node;
        outage = new Outage(node);
        restores = new RestoreWatch(node.store().restores());
        finder = new Job(node.threads(), outage, Duty.DISPATCH, this::findWork);
        senders = new Senders(node, outage, finder::request);
        dueLanes = new DueLanes(node, senders);
        mover = new Job(node.threads(), outage, Duty.MOVE, new Mover(node, senders, restores)::move);
        resender = new Resender(node, senders);
        resends = new Job(node.threads(), outage, Duty.RESEND, resender::step);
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
        Lanes.Work work = restores.around(node.store().lanes()::work);
        node.transports().values().forEach(links -> links.tick(work.challenge()));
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
        long start = node.clock().nanos();
        while (mover.isRunning() || finder.isRunning() || resends.isRunning() || senders.isRunning()) {
            if (node.clock().hasPassed(node.relay().lease(), start)) {
                LOG.log(Level.WARNING, "The relay is stopping with work in flight; another node will repeat it");
                return;
            }
            senders.watch();
            resender.watch();
            node.clock().sleep(Duration.ofMillis(10));
        }
    }
}
