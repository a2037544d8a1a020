package org.eeoutbox.internal.lane;

import static java.util.Objects.requireNonNull;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.eeoutbox.Converter;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.handler.LaneHandlers;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.transport.Link;
import org.eeoutbox.status.Refusal;

/** Takes any lane's turn: claims the lane, reads a batch, sends it, and records the result as the lane is given back. */
public final class TurnRunner {
    private static final Logger LOG = System.getLogger(TurnRunner.class.getName());

    private final RelaySettings settings;
    private final EventRules rules;
    private final Routing routing;
    private final Executor threads;
    private final Clock clock;
    private final Pacing pacing;

    /** What all batches in flight share. */
    private final Memory memory = new Memory();

    public TurnRunner(
            RelaySettings settings,
            EventRules rules,
            Routing routing,
            Executor threads,
            Clock clock,
            RandomGenerator random) {
        this.settings = settings;
        this.rules = rules;
        this.routing = routing;
        this.threads = threads;
        this.clock = clock;
        pacing = new Pacing(settings, random);
    }

    /** Returns false if the lane is not for this node. A failure stalls the lane, and is thrown only if it is an error or cannot be recorded. */
    public boolean run(Turn turn, Watchdog watchdog) {
        if (routing.obstacle(turn.lane()).isPresent()) {
            return false;
        }
        long claimedAt = turn.claimedAt().orElseGet(clock::nanos);
        if (!turn.claim(settings.lease())) {
            return false;
        }
        try (Memory.Claim share = memory.claim()) {
            Batch batch = read(turn, share, watchdog);
            turn.beforeSend(batch, share);
            turn.settle(
                    switch (turn.lane().route().kind()) {
                        case NONE -> pass(batch);
                        case CONSUMER -> apply(turn.lane(), batch, claimedAt, watchdog);
                        case QUEUE, TOPIC -> send(turn, batch, claimedAt, watchdog);
                    });
        } catch (Refusal noMemory) {
            turn.release();
        } catch (RuntimeException | Error e) {
            if (!recordFailure(turn, e) || e instanceof Error) {
                throw e;
            }
        }
        return true;
    }

    /** Lets another thread check a destination's next batch while the present one is being sent. */
    public Batch check(Batch batch) {
        return Preparer.check(rules, batch);
    }

    /** The batch is smaller while memory is short. */
    private Batch read(Turn turn, Memory.Claim share, Watchdog watchdog) {
        long wanted = Math.min(settings.batchBytes(), memory.capacity());
        int limit = pacing.batchLimit(turn.lane());
        try {
            return share.read(
                    wanted,
                    bytes -> {
                        watchdog.setWaiting(false);
                        try {
                            return turn.read((int) Math.max(1, limit * Math.min(bytes, wanted) / wanted), bytes);
                        } finally {
                            watchdog.setWaiting(true);
                        }
                    },
                    Batch::weight);
        } finally {
            watchdog.setWaiting(false);
        }
    }

    /** For a route without a destination. */
    private Settlement pass(Batch batch) {
        List<Outcome> passed = batch.entries().stream()
                .<Outcome>map(
                        entry -> entry.kind() == Entry.Kind.BEHIND ? new Outcome.Held(entry) : new Outcome.Done(entry))
                .toList();
        return new Settlement(passed, settings.batchEvents(), null);
    }

    private Settlement apply(Lane lane, Batch batch, long claimedAt, Watchdog watchdog) {
        LaneHandlers handlers = requireNonNull(routing.handlers().lanes().get(lane.name()));
        List<Entry> entries = batch.entries().stream()
                .map(entry -> entry.kind() == Entry.Kind.SKIP
                                || handlers.takes(entry.event().type())
                        ? entry
                        : entry.as(entry.kind() == Entry.Kind.BEHIND ? Entry.Kind.SKIP : Entry.Kind.UNWANTED))
                .toList();
        var events = new ArrayList<Prepared>(entries.size());
        new Preparer(lane, rules.forHandlers(), pacing, null).prepare(new Batch(entries), events::add);
        watchdog.setWaiting(true);
        try {
            return new Dispatch(lane, events, handlers, pacing, Deadline.forSend(clock, settings, claimedAt))
                    .run(routing.handlers().threads(), pacing.batchLimit(lane), watchdog::progress);
        } finally {
            watchdog.setWaiting(false);
        }
    }

    private Settlement send(Turn turn, Batch batch, long claimedAt, Watchdog watchdog) {
        Lane lane = turn.lane();
        List<Prepared> events = prepare(lane, batch, watchdog);
        // No more is read next time than a slow converter has got through.
        int limit = events.size() < batch.entries().size() ? events.size() : pacing.batchLimit(lane);
        var delivery = new Delivery(lane, events, limit, pacing);
        var deadline = Deadline.forSend(clock, settings, claimedAt);
        Settlement settlement;
        try (Link link = routing.links(lane.route()).open(lane.route(), () -> !deadline.hasPassed())) {
            link.whileCommitting(turn::whileWaiting);
            settlement = watchdog.watch(
                    link, deadline, lane.stalls() > 0, () -> delivery.send(link, deadline, watchdog::progress));
        }
        if (settlement.outcomes().stream().anyMatch(Outcome::wasSent)) {
            turn.sentIn(Duration.ofNanos(clock.nanos() - deadline.start()));
        }
        return settlement;
    }

    private List<Prepared> prepare(Lane lane, Batch batch, Watchdog watchdog) {
        Converter converter = routing.converter(lane.route());
        var preparer = new Preparer(lane, rules, pacing, converter);
        if (converter == null) {
            var all = new ArrayList<Prepared>(batch.entries().size());
            preparer.prepare(batch, all::add);
            return all;
        }
        watchdog.setWaiting(true);
        try {
            return new Conversion(settings, clock, threads).run(preparer, batch);
        } finally {
            watchdog.setWaiting(false);
        }
    }

    /** Returns false if that fails too, and the lease must run out. */
    private boolean recordFailure(Turn turn, Throwable error) {
        Lane lane = turn.lane();
        try {
            // The batch may have been too large for the heap or for a timeout.
            turn.settle(pacing.stalled(
                    lane,
                    List.of(),
                    pacing.batchLimit(lane) / 2,
                    Failure.of(error).summary()));
        } catch (RuntimeException e) {
            error.addSuppressed(e);
            return false;
        }
        if (!(error instanceof OutboxException) && lane.stalls() == 0) {
            LOG.log(Level.WARNING, "A turn of topic " + lane.name() + " failed", error);
        }
        return true;
    }
}
