package org.eeoutbox.internal.relay;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.NextTurn;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.lane.Watchdog;
import org.eeoutbox.internal.node.Clock;

/** The {@link Workers} of each kind of lane. They are apart, so that busy handlers or resends never delay a destination. */
final class WorkerPools {
    private static final long MAX_REST_NANOS = 1_000_000_000;
    private static final int MAX_WAITING = 5000;

    private final Database database;
    private final TurnRunner runner;
    private final DutyFailures failures;
    private final Clock clock;
    private final Runnable onRecovery;
    private final Map<Lane.Kind, Workers> pools = new EnumMap<>(Lane.Kind.class);
    private final List<Workers> live = new ArrayList<>();

    /** By topic, the lanes that this node can serve, with their kinds. One that is missing here is found at the next tick. */
    private final Map<String, Map<Long, Lane.Kind>> known = new ConcurrentHashMap<>();

    /** The callback runs when a stalled lane flows again, as others then may too. */
    WorkerPools(
            Database database,
            TurnRunner runner,
            int places,
            Executor threads,
            Clock clock,
            DutyFailures failures,
            Runnable onRecovery) {
        this.database = database;
        this.runner = runner;
        this.failures = failures;
        this.clock = clock;
        this.onRecovery = onRecovery;
        for (Lane.Kind kind : Lane.Kind.values()) {
            var workers = new Workers(
                    (order, watchdog) -> take(kind, order, watchdog), kind.followsLog() ? places : 1, threads, clock);
            pools.put(kind, workers);
            if (kind.followsLog()) {
                live.add(workers);
            }
        }
    }

    private TurnRunner.Result take(Lane.Kind kind, TurnRunner.Order order, Watchdog watchdog) {
        long start = clock.nanos();
        TurnRunner.Result result =
                failures.watch(kind.duty(), () -> runner.take(order, watchdog), new TurnRunner.Unsettled(false));
        if (result instanceof TurnRunner.Flowing flowing && flowing.endedAStall()) {
            onRecovery.run();
        }
        if (!kind.followsLog() && live.stream().anyMatch(Workers::isRunning)) {
            // While there is live traffic, a resend works half of the time at most.
            clock.sleep(Duration.ofNanos(Math.min(clock.nanos() - start, MAX_REST_NANOS)));
        }
        return result;
    }

    ClaimingMove.Wanted wanted() {
        List<ClaimingMove.Wanted> free = live.stream()
                .map(Workers::wanted)
                .filter(pool -> !pool.lanes().isEmpty())
                .toList();
        return new ClaimingMove.Wanted(
                free.stream().flatMap(pool -> pool.lanes().stream()).toList(),
                free.stream().mapToInt(ClaimingMove.Wanted::most).min().orElse(0));
    }

    /** Starts the lanes that a move has claimed, and queues the topics' others. */
    void published(Set<String> topics, List<NextTurn> claimed, Executor on) {
        claimed.forEach(turn -> pool(turn.claim().lane().kind()).take(turn, on));
        Set<Long> started =
                claimed.stream().map(turn -> turn.claim().lane().id()).collect(Collectors.toSet());
        offer(topics, (lane, kind) -> !started.contains(lane));
    }

    void received(Set<String> topics) {
        offer(topics, (lane, kind) -> kind.getsReceived());
    }

    private void offer(Set<String> topics, BiPredicate<Long, Lane.Kind> concerned) {
        List<String> unknown =
                topics.stream().filter(topic -> !known.containsKey(topic)).toList();
        if (!unknown.isEmpty()) {
            List<Lane> lanes =
                    database.autoCommit(sql -> Lanes.where(sql, new Where("topic = ANY (?)", Sql.texts(unknown))));
            unknown.forEach(topic -> known.putIfAbsent(topic, new ConcurrentSkipListMap<>()));
            lanes.stream()
                    .filter(lane -> lane.isActive() && runner.obstacle(lane).isEmpty())
                    .forEach(this::learn);
        }
        topics.forEach(topic -> known.getOrDefault(topic, Map.of()).forEach((lane, kind) -> {
            if (concerned.test(lane, kind)) {
                pool(kind).offer(lane);
            }
        }));
    }

    private void learn(Lane lane) {
        Map<Long, Lane.Kind> ofTopic = known.get(lane.topic());
        if (ofTopic != null && lane.kind().followsLog()) {
            ofTopic.put(lane.id(), lane.kind());
        }
    }

    /** The lanes may have changed. */
    void forgetLanes() {
        known.clear();
    }

    void offerDue(List<Lane> lanes, int lapsedToo) {
        lanes.forEach(this::learn);
        pools.forEach((kind, workers) ->
                workers.offerDue(lanes.stream().filter(lane -> lane.is(kind)).toList(), lapsedToo));
    }

    List<Long> waiting() {
        return pools.values().stream()
                .flatMap(workers -> workers.waiting().stream().limit(MAX_WAITING))
                .toList();
    }

    void watch() {
        pools.values().forEach(Workers::watch);
    }

    void stop() {
        pools.values().forEach(Workers::stop);
    }

    boolean isRunning() {
        return pools.values().stream().anyMatch(Workers::isRunning);
    }

    private Workers pool(Lane.Kind kind) {
        return requireNonNull(pools.get(kind));
    }
}
