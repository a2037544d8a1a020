package org.eeoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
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
import org.eeoutbox.internal.node.Memory;
import org.jspecify.annotations.Nullable;

/** Takes the turns of destinations' and consumers' lanes, which can hold events back and read ahead. */
final class TopicTurns {
    private final TopicLanes lanes;
    private final Batches batches;
    private final TurnRunner runner;
    private final Settings settings;
    private final Executor threads;
    private final RandomGenerator random;
    private final Observer observer;

    /**
     * What a turn may do.
     *
     * @param given what the topic's last turn has read ahead
     */
    record Order(
            String topic,
            boolean mayRetryStalled,
            boolean mayReadAhead,
            @Nullable ReadAhead given) {}

    /**
     * How a turn has ended.
     *
     * @param again whether the topic may have more to send now
     * @param standing null unless a result was recorded
     * @param next what the topic's next turn can start from
     */
    record Result(
            boolean again,
            TopicQueue.@Nullable Standing standing,
            boolean endedAStall,
            @Nullable ReadAhead next) {
        static final Result NOTHING = new Result(false, null, false, null);
    }

    TopicTurns(
            TopicLanes lanes,
            Batches batches,
            TurnRunner runner,
            Settings settings,
            Executor threads,
            RandomGenerator random,
            Observer observer) {
        this.lanes = lanes;
        this.batches = batches;
        this.runner = runner;
        this.settings = settings;
        this.threads = threads;
        this.random = random;
        this.observer = observer;
    }

    Result take(Order order, Watchdog watchdog) {
        Optional<TopicLane> due =
                lanes.due(order.topic(), settings.node()).filter(lane -> order.mayRetryStalled() || lane.stalls() == 0);
        if (due.isEmpty()) {
            return Result.NOTHING;
        }
        var turn = new TopicTurn(due.get(), order);
        return runner.run(turn, watchdog) ? turn.result : Result.NOTHING;
    }

    private final class TopicTurn implements Turn {
        private final TopicLane lane;
        private final Order order;
        private final boolean fromHeld;
        private @Nullable Claim claim;
        private Batch batch = new Batch(List.of());
        private @Nullable ReadAhead ahead;
        private Result result = Result.NOTHING;

        TopicTurn(TopicLane lane, Order order) {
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
        public boolean claim(Duration lease) {
            claim = lanes.claim(lane, settings.node(), lease).orElse(null);
            return claim != null;
        }

        @Override
        public Batch read(int maxEvents, long maxBytes) {
            batch = fromHeld
                    ? batches.fromHeld(lane, maxEvents, maxBytes)
                    : Optional.ofNullable(order.given())
                            .flatMap(given -> given.take(lane, maxEvents))
                            .orElseGet(() -> batches.fromLog(lane, maxEvents, maxBytes));
            return batch;
        }

        @Override
        public void beforeSend(Batch read, Memory.Claim memory) {
            RelaySettings relay = settings.relay();
            boolean backlog = !fromHeld && read.entries().size() == relay.batchEvents() && read.last() < lane.head();
            long both = read.weight() + relay.batchBytes();
            if (backlog && order.mayReadAhead() && memory.upTo(both) == both) {
                ahead = ReadAhead.start(
                        batches, threads, lane.after(read.last()), relay.batchEvents(), relay.batchBytes());
            }
        }

        @Override
        public void sentIn(Duration time) {
            observer.batchSent(time);
        }

        @Override
        public void settle(Settlement settlement) {
            if (!lanes.settle(requireNonNull(claim), fromHeld, settlement)) {
                TurnLog.takenOver(lane);
                return;
            }
            TurnLog.report(lane, settlement);
            List<Outcome> outcomes = settlement.outcomes();
            if (!outcomes.isEmpty()) {
                observer.backlogChanged();
            }
            boolean allSent = outcomes.size() == batch.entries().size()
                    && outcomes.stream().allMatch(Outcome.Done.class::isInstance);
            // A later move offers its topics itself.
            boolean drained = allSent && !lane.heldDue() && batch.last() >= lane.head();
            result = settlement.stall() == null
                    ? new Result(!drained, TopicQueue.Standing.FLOWING, lane.stalls() > 0, allSent ? ahead : null)
                    : new Result(false, TopicQueue.Standing.STALLED, false, null);
        }

        @Override
        public void release() {
            lanes.release(requireNonNull(claim));
            result = new Result(true, null, false, null);
        }
    }
}
