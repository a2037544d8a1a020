package org.eeoutbox.internal.relay;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.eeoutbox.internal.capture.Capture;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.receive.Receiver;
import org.eeoutbox.internal.release.Presence;
import org.jspecify.annotations.Nullable;

/**
 * Schedules one node's work, which {@link RelayBuilder} puts together. {@link #tick} and {@link #wake} only start work on
 * other threads, so they never block.
 */
public final class Relay {
    private static final Logger LOG = System.getLogger(Relay.class.getName());

    private final RelaySettings settings;
    private final Presence presence;
    private final Jobs jobs;
    private final WorkerPools workers;
    private final List<SourceJob> sources;
    private final Runnable watchHandlers;
    private final DutyFailures failures;
    private final Clock clock;

    /** The work beside the turns of lanes and the steps of sources. */
    record Jobs(Job renewal, Job finder, Job mover, Job poller) {}

    /** A receiver with its job. A capture also has one that measures its lag. */
    record SourceJob(Receiver receiver, @Nullable Capture capture, List<Job> jobs) {}

    Relay(
            RelaySettings settings,
            Presence presence,
            Jobs jobs,
            WorkerPools workers,
            List<SourceJob> sources,
            Runnable watchHandlers,
            DutyFailures failures,
            Clock clock) {
        this.settings = settings;
        this.presence = presence;
        this.jobs = jobs;
        this.workers = workers;
        this.sources = sources;
        this.watchHandlers = watchHandlers;
        this.failures = failures;
        this.clock = clock;
    }

    /** Says what this node can serve, and has its lanes added. Call this before anything is published. */
    public void start() {
        List<Capture> captures = sources.stream()
                .flatMap(source -> Stream.ofNullable(source.capture()))
                .toList();
        captures.forEach(Capture::begin);
        presence.start();
        captures.forEach(Capture::storeBeginning);
    }

    /** Call this each second. Ticks alone deliver everything. */
    public void tick() {
        watch();
        if (!failures.isTimeToTry()) {
            return;
        }
        if (presence.isDue()) {
            jobs.renewal().request();
        }
        wakeLanes();
        sources.forEach(source -> source.jobs().forEach(Job::request));
    }

    /** Ends what has passed its deadline. */
    private void watch() {
        watchHandlers.run();
        workers.watch();
        sources.forEach(source -> source.receiver().watch());
    }

    /** Call this after a commit that published, to send sooner than the next tick would. */
    public void wake() {
        if (settings.enabled()) {
            jobs.mover().request();
        }
    }

    /** Call this after a resend has been started. */
    public void wakeLanes() {
        if (settings.enabled()) {
            jobs.finder().request();
        }
    }

    /** Finishes the batches in flight, which releases their leases, and starts no more. */
    public void stop() {
        var all = new ArrayList<>(List.of(jobs.renewal(), jobs.finder(), jobs.mover(), jobs.poller()));
        sources.forEach(source -> all.addAll(source.jobs()));
        all.forEach(Job::stop);
        workers.stop();
        long start = clock.nanos();
        while (all.stream().anyMatch(Job::isRunning) || workers.isRunning()) {
            if (clock.hasPassed(settings.lease(), start)) {
                LOG.log(Level.WARNING, "The relay is stopping with work in flight; another node will repeat it");
                break;
            }
            watch();
            clock.sleep(Duration.ofMillis(10));
        }
        sources.forEach(source -> source.receiver().stop());
        presence.stop();
    }
}
