package org.eeoutbox.internal.relay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.lane.TestLanes;
import org.eeoutbox.internal.lane.TurnRunner;
import org.eeoutbox.internal.node.Clock;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private static final TurnRunner.Result DRAINED = new TurnRunner.Flowing(false, false, null);
    private static final TurnRunner.Result MORE = new TurnRunner.Flowing(true, false, null);

    private final Deque<Runnable> threads = new ArrayDeque<>();
    private final Map<Long, TurnRunner.Result> results = new HashMap<>();
    private final List<Long> turns = new ArrayList<>();
    private final Workers workers = new Workers(
            (order, watchdog) -> {
                turns.add(order.lane());
                return results.getOrDefault(order.lane(), DRAINED);
            },
            1,
            threads::add,
            Clock.SYSTEM);

    private void run(int most) {
        for (int turn = 0; turn < most && !threads.isEmpty(); turn++) {
            threads.remove().run();
        }
    }

    @Test
    void busyLanesTakeTurnsAndNoMoreRunThanThereArePlaces() {
        results.putAll(Map.of(1L, MORE, 2L, MORE));
        workers.offer(1);
        workers.offer(2);
        assertThat(threads).hasSize(1);
        run(6);
        assertThat(turns).endsWith(2L, 1L, 2L, 1L);
    }

    @Test
    void aLaneThatGrowsDuringItsTurnGetsAnother() {
        workers.offer(1);
        workers.offer(1);
        workers.offer(1);
        run(9);
        assertThat(turns).containsExactly(1L, 1L);
    }

    @Test
    void aRestingLaneIsTriedAgainOnlyWhenTheDatabaseSaysThatItIsDue() {
        results.put(1L, new TurnRunner.Resting());
        workers.offer(1);
        run(9);
        workers.offer(1);
        assertThat(threads).isEmpty();

        workers.offerDue(List.of(TestLanes.destination(1, "queue:t")), 0);
        run(9);
        assertThat(turns).containsExactly(1L, 1L);
    }

    @Test
    void aMoveMayClaimOnlyLanesThatHaveFlowedAndOnlyWhileNoneWaits() {
        results.put(2L, new TurnRunner.Resting());
        workers.offer(1);
        workers.offer(2);
        run(1);
        assertThat(workers.wanted().lanes()).isEmpty();
        run(1);
        assertThat(workers.wanted()).isEqualTo(new ClaimingMove.Wanted(List.of(1L), 1));
    }

    @Test
    void waitingLanesCountAsAttendedOnlyWhileTurnsAreRecorded() {
        List.of(1L, 2L, 3L).forEach(workers::offer);
        assertThat(workers.waiting()).isEmpty();
        run(1);
        assertThat(workers.waiting()).containsExactly(3L);
        assertThat(workers.waiting()).isEmpty();
    }

    @Test
    void afterAStopTheTurnInFlightEndsAndNoneBegins() {
        results.put(1L, MORE);
        workers.offer(1);
        workers.stop();
        assertThat(workers.isRunning()).isTrue();
        run(9);
        assertThat(turns).containsExactly(1L);
        assertThat(workers.isRunning()).isFalse();
    }
}
