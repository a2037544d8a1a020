package org.eeoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;
import org.eeoutbox.internal.config.RelaySettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.lane.Batch;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.lane.Turn;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.lane.Watchdog;
import org.eeoutbox.internal.node.Clock;
import org.eeoutbox.internal.node.Memory;
import org.jspecify.annotations.Nullable;

/** Takes the turns of destinations' and consumers' lanes, which can hold events back, and be kept from one turn to the next. */
final class TopicTurns {
    private final TopicLanes lanes;
    private final Batches batches;
    private final TurnRunner runner;
    private final Settings settings;
    private final Executor threads;
    private final RandomGenerator random;
    private final Observer observer;
    private final Clock clock;

    /**
     * What a turn may do.
     *
     * @param mayKeep whether it may keep its lane for the next turn, and read ahead for that
     * @param isOfferedAgain whether a move has added to the topic since the turn began
     */
    record Order(
            String topic,
            boolean mayRetryStalled,
            BooleanSupplier mayKeep,
            BooleanSupplier isOfferedAgain,
            @Nullable Handover given) {}

    /**
     * How a turn has ended.
     *
     * @param again whether the topic may have more to send now
     * @param standing null unless a result was recorded
     * @param next the lane, if it has been kept
     */
    record Result(
            boolean again,
            TopicQueue.@Nullable Standing standing,
            boolean endedAStall,
            @Nullable Handover next) {
        static final Result NOTHING = new Result(false, null, false, null);
    }

    TopicTurns(
            TopicLanes lanes,
            Batches batches,
            TurnRunner runner,
            Settings settings,
            Executor threads,
            Clock clock,
            RandomGenerator random,
            Observer observer) {
        this.clock = clock;
        this.lanes = lanes;
        this.batches = batches;
        this.runner = runner;
        this.settings = settings;
        this.threads = threads;
        this.random = random;
        this.observer = observer;
    }

    Result take(Order order, Watchdog watchdog) {
        if (order.given() != null) {
            return takeClaimed(order, order.given(), watchdog);
        }
        Optional<TopicLane> due =
                lanes.due(order.topic(), settings.node()).filter(lane -> order.mayRetryStalled() || lane.stalls() == 0);
        if (due.isEmpty()) {
            return Result.NOTHING;
        }
        var turn = new TopicTurn(due.get(), null, order);
        return runner.run(turn, watchdog) ? turn.result : Result.NOTHING;
    }

    private Result takeClaimed(Order order, Handover given, Watchdog watchdog) {
        Optional<TopicTurn> turn = (given.current() ? Optional.of(given.claim()) : lanes.refresh(given.claim()))
                .map(claim -> new TopicTurn(claim.lane(), claim, order));
        if (turn.isPresent() && runner.run(turn.get(), watchdog)) {
            return turn.get().result;
        }
        lanes.release(given.claim());
        return Result.NOTHING;
    }

    private final class TopicTurn implements Turn {
        private final TopicLane lane;
        private final Order order;
        private final boolean fromHeld;
        private @Nullable Claim claim;
        private Batch batch = new Batch(List.of());
        private @Nullable ReadAhead ahead;
        private Result result = Result.NOTHING;

        TopicTurn(TopicLane lane, @Nullable Claim claim, Order order) {
            this.claim = claim;
            this.lane = lane;
            this.order = order;
            // When both are due a coin decides, so that neither retries nor new events can starve the other.
            fromHeld = lane.heldDue() && (!lane.logDue() || random.nextBoolean());
        }

        @Override
        public Lane lane() {
            return lane;
        }

        @Override
        public OptionalLong claimedAt() {
            return order.given() == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(order.given().claimedAt());
        }

        @Override
        public boolean claim(Duration lease) {
            if (claim == null) {
                claim = lanes.claim(lane, settings.node(), lease).orElse(null);
            }
            return claim != null;
        }

        @Override
        public Batch read(int maxEvents, long maxBytes) {
            batch = fromHeld
                    ? batches.fromHeld(lane, maxEvents, maxBytes)
                    : Optional.ofNullable(order.given())
                            .map(Handover::batch)
                            .flatMap(given -> given.take(lane, maxEvents))
                            .orElseGet(() -> batches.fromLog(lane, maxEvents, maxBytes));
            return batch;
        }

        @Override
        public void beforeSend(Batch read, Memory.Claim memory) {
            RelaySettings relay = settings.relay();

            boolean backlog = !fromHeld
                    && read.last() < lane.head()
                    && (read.entries().size() == relay.batchEvents() || read.weight() > relay.batchBytes() / 2);
            long both = read.weight() + relay.batchBytes();
            if (backlog && mayKeep() && memory.upTo(both) == both) {
                TopicLane next = lane.after(read.last());
                ahead = new ReadAhead(
                        next, () -> runner.check(batches.fromLog(next, relay.batchEvents(), relay.batchBytes())));
            }
        }

        // Not a consumer's lane, whose turns are long, and which a rewind needs free.
        private boolean mayKeep() {
            return lane.name().isDestination() && order.mayKeep().getAsBoolean();
        }

        // Not sooner, when it would compete with the sending for the processors.
        @Override
        public void whileWaiting() {
            if (ahead != null) {
                ahead.start(threads);
            }
        }

        @Override
        public void sentIn(Duration time) {
            observer.batchSent(time);
        }

        @Override
        public void settle(Settlement settlement) {
            List<Outcome> outcomes = settlement.outcomes();
            boolean allSent = outcomes.size() == batch.entries().size()
                    && outcomes.stream().allMatch(Outcome.Done.class::isInstance);
            boolean busy = mayKeep() && (ahead != null || order.isOfferedAgain().getAsBoolean());
            Handover next = !busy || !allSent || settlement.stall() != null
                    ? null
                    : new Handover(new Claim(lane, UUID.randomUUID(), settings.node()), clock.nanos(), false, ahead);
            TopicLanes.Further further = next == null
                    ? null
                    : new TopicLanes.Further(
                            next.claim().token(), settings.relay().lease());
            if (!lanes.settle(requireNonNull(claim), fromHeld, settlement, further)) {
                TurnLog.takenOver(lane);
                return;
            }
            TurnLog.report(lane, settlement);
            if (!outcomes.isEmpty()) {
                observer.backlogChanged();
            }
            // A later move offers its topics itself.
            boolean drained = allSent && !lane.heldDue() && batch.last() >= lane.head();
            result = settlement.stall() == null
                    ? new Result(!drained, TopicQueue.Standing.FLOWING, lane.stalls() > 0, next)
                    : new Result(false, TopicQueue.Standing.STALLED, false, null);
        }

        @Override
        public void release() {
            lanes.release(requireNonNull(claim));
            result = new Result(true, null, false, null);
        }
    }
}
