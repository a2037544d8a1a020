package org.eeoutbox.internal.lane;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.status.Refusal;
import org.jspecify.annotations.Nullable;

/** One turn of a claimed lane: it reads a batch, has it delivered, and records the result as the lane is given back. */
public final class Turn {
    private final Context context;
    private final LaneDriver driver;
    private final Claim claim;
    private final DueLane due;
    private final Batches log;
    private final TurnRunner.Order order;
    private final Watchdog watchdog;
    private Batch batch = Batch.EMPTY;
    private @Nullable ReadAhead ahead;

    /** What all turns on a node share. */
    public record Context(
            LaneLeases leases,
            Batches batches,
            RelaySettings settings,
            Pacing pacing,
            Memory memory,
            Executor threads,
            RandomGenerator random,
            Observer observer) {}

    Turn(Context context, LaneDriver driver, Claim claim, TurnRunner.Order order, Watchdog watchdog) {
        this.context = context;
        this.driver = driver;
        this.claim = claim;
        this.order = order;
        this.watchdog = watchdog;
        due = claim.due();
        log = context.batches();
    }

    TurnRunner.Result run() {
        try (Memory.Share share = context.memory().share()) {
            batch = watchdog.whileWaiting(() -> read(share));
            ahead = planReadAhead(share);
            return settle(driver.deliver(claim, batch, watchdog, this::startReadAhead));
        } catch (Refusal noMemory) {
            context.leases().release(claim);
            return new TurnRunner.Unsettled(true);
        } catch (RuntimeException e) {
            return stall(e).orElseThrow(() -> e);
        } catch (Error e) {
            stall(e);
            throw e;
        }
    }

    /** The batch is smaller while memory is short. */
    private Batch read(Memory.Share share) {
        // When both are due a coin decides, so that neither retries nor new events can starve the other.
        boolean fromHeld = due.heldDue() && (!due.logDue() || context.random().nextBoolean());
        long wanted = Math.min(context.settings().batchBytes(), context.memory().capacity());
        int limit = context.pacing().batchLimit(due.lane());
        return share.read(
                wanted,
                bytes -> watchdog.during(
                        false,
                        () -> read(fromHeld, (int) Math.max(1, limit * Math.min(bytes, wanted) / wanted), bytes)),
                Batch::weight);
    }

    private Batch read(boolean fromHeld, int maxEvents, long maxBytes) {
        return fromHeld
                ? log.fromHeld(due.lane(), maxEvents, maxBytes)
                : Optional.ofNullable(order.given())
                        .map(NextTurn::batch)
                        .flatMap(given -> given.take(due.lane(), maxEvents))
                        .orElseGet(() -> driver.read(log, due, due.lane().cursor(), maxEvents, maxBytes));
    }

    private @Nullable ReadAhead planReadAhead(Memory.Share share) {
        RelaySettings relay = context.settings();
        boolean backlog = !batch.fromHeld()
                && batch.through() < due.head()
                && (batch.entries().size() == relay.batchEvents() || batch.weight() > relay.batchBytes() / 2);
        long both = batch.weight() + relay.batchBytes();
        if (!backlog || !mayKeep() || share.upTo(both) < both) {
            return null;
        }
        long after = batch.through();
        return new ReadAhead(
                after,
                due.lane().revision(),
                () -> driver.check(driver.read(log, due, after, relay.batchEvents(), relay.batchBytes())));
    }

    /** No sooner than the broker is waited for, since it would compete with the sending for the processors. */
    private void startReadAhead() {
        Optional.ofNullable(ahead).ifPresent(next -> next.start(context.threads()));
    }

    private boolean mayKeep() {
        return driver.keepsLease() && order.mayKeep().getAsBoolean();
    }

    private TurnRunner.Result settle(Settlement settlement) {
        boolean whole = settlement.stall() == null
                && settlement.outcomes().size() == batch.entries().size()
                && settlement.isAllDone();
        boolean keeps =
                whole && mayKeep() && (ahead != null || order.isOfferedAgain().getAsBoolean());
        Claim renewal = keeps ? context.leases().renewal(due) : null;
        if (!context.leases().settle(claim, batch, settlement, renewal)) {
            TurnLog.takenOver(due.lane());
            return new TurnRunner.Unsettled(false);
        }
        TurnLog.report(due.lane(), settlement);
        if (!settlement.outcomes().isEmpty()) {
            context.observer().backlogChanged();
        }
        if (settlement.stall() != null || settlement.yields()) {
            return new TurnRunner.Resting();
        }
        // A later move offers its topics' lanes itself.
        boolean drained = whole && !due.heldDue() && batch.through() >= due.head();
        return new TurnRunner.Flowing(
                !drained, due.lane().stalls() > 0, renewal == null ? null : new NextTurn(renewal, false, ahead));
    }

    /** Returns nothing if that fails too, and the lease must run out. */
    private Optional<TurnRunner.Result> stall(Throwable error) {
        Lane lane = due.lane();
        Pacing pacing = context.pacing();
        String reason = Failure.of(error).summary();
        try {
            // The batch may have been too large for the heap or for a timeout.
            var result = settle(pacing.stalled(lane, List.of(), pacing.batchLimit(lane) / 2, reason));
            TurnLog.failed(lane, error);
            return Optional.of(result);
        } catch (RuntimeException e) {
            error.addSuppressed(e);
            return Optional.empty();
        }
    }
}
