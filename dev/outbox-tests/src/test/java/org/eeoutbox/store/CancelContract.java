package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.steadily;

import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.eeoutbox.internal.handler.Handler;
import org.eeoutbox.internal.scheduled.Cancellation;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The application's cancelling, in transactions that stay open beside the move and the operators. */
abstract class CancelContract extends StoreRig {
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private Handler transactions;
    private Cancellation cancellation;

    @BeforeEach
    void joinTransactions() {
        LocalHandlers local = new LocalHandlers(tables.pool()).on("c", "t", null, null);
        transactions = local.all().get(0);
        cancellation = new Cancellation(Store.attach(local.dataSource()).database());
    }

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    private UUID schedule(Object payload, long dueMillis) {
        UUID id = UUID.randomUUID();
        // As an SQL producer may spell it.
        tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, payload, due_epoch_ms) VALUES (?, 't', 'T', ?, ?)",
                id.toString().toUpperCase(Locale.ROOT),
                payload.toString(),
                dueMillis);
        return id;
    }

    private static long in(long millis) {
        return System.currentTimeMillis() + millis;
    }

    private static void awaitTime(long millis) throws InterruptedException {
        Thread.sleep(Math.max(0, millis - System.currentTimeMillis()));
    }

    private void rolledBack(Handler.Work work) {
        var marker = new IllegalStateException();
        assertThatThrownBy(() -> transactions.inTransaction(() -> {
                    work.run();
                    throw marker;
                }))
                .isSameAs(marker);
    }

    private boolean cancel(UUID id) {
        var result = new boolean[1];
        try {
            transactions.inTransaction(() -> result[0] = cancellation.cancel(id));
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        return result[0];
    }

    @Test
    void containedTheMovePassesOverWhatAnOpenTransactionCancelsAndTakesItAfterARollback() {
        long due = in(2500);
        List<UUID> ids = List.of(schedule(1, due), schedule(2, due), schedule(3, due));
        schedule(4, due + 1);
        rolledBack(() -> {
            assertThat(ids).allMatch(cancellation::cancel);
            awaitTime(due + 50);
            tables.publish("t", "k", 5);
            // More are locked than a move takes.
            assertThat(threads.submit(() -> store.move(1, 1 << 20).events()
                                    + store.move(1, 1 << 20).events()
                                    + move().events())
                            .get(20, TimeUnit.SECONDS))
                    .isEqualTo(2);
            assertThat(log()).containsExactly("1 4", "2 5");
        });
        move();
        assertThat(log()).containsExactly("1 4", "2 5", "3 1", "4 2", "5 3");
    }

    @Test
    void containedAnOperatorDoesNotWaitForItWithTheHeadsLock() {
        UUID id = schedule(1, in(60_000));
        rolledBack(() -> {
            assertThat(cancellation.cancel(id)).isTrue();
            assertThat(threads.submit(() -> store.scheduled().sendNow(List.of(id), ANN))
                            .get(20, TimeUnit.SECONDS))
                    .isZero();
            assertThatThrownBy(() -> threads.submit(() -> store.erasures().step(ErasureTarget.ofIds(id), 0, ANN))
                            .get(20, TimeUnit.SECONDS))
                    .hasMessageContaining("is cancelling one of these events");
        });
        assertThat(store.erasures().step(ErasureTarget.ofIds(id), 0, ANN).events())
                .isOne();
        assertThat(move().events()).isOne();
    }

    @Test
    void containedItDoesNotWaitForAMoveThatHasTheEvent() throws Throwable {
        long due = in(1000);
        UUID id = schedule(1, due);
        var start = new CompletableFuture<Boolean>();
        var begun = new CompletableFuture<Boolean>();
        // Its transaction is older than the event's time.
        Future<Boolean> late = threads.submit(() -> {
            var result = new boolean[1];
            rolledBack(() -> {
                begun.complete(cancellation.cancel(UUID.randomUUID()));
                start.join();
                result[0] = cancellation.cancel(id);
            });
            return result[0];
        });
        assertThat(begun.get()).isFalse();
        awaitTime(due + 50);
        try (Connection move = tables.begin("DELETE FROM outbox_pending")) {
            start.complete(true);
            assertThat(late.get(20, TimeUnit.SECONDS)).isFalse();
            move.rollback();
        }
    }

    @Test
    void aSecondCancellerLearnsWhatBecameOfTheFirst() throws Throwable {
        UUID id = schedule(1, in(60_000));
        var second = new ArrayList<Future<Boolean>>();
        rolledBack(() -> {
            cancellation.cancel(id);
            second.add(threads.submit(() -> cancel(id)));
            steadily(Duration.ofMillis(300), () -> assertThat(second.get(0)).isNotDone());
        });
        assertThat(second.get(0).get()).isTrue();
        assertThat(cancel(id)).isFalse();
    }

    @Test
    void neverLostARaceWithTheMoveHasOneWinner() throws Exception {
        long start = in(3000);
        var random = new Random(17);
        var cancellers = new ArrayList<Future<List<Integer>>>();
        for (int thread = 0; thread < 4; thread++) {
            var times = new LinkedHashMap<Integer, Long>();
            var ids = new HashMap<Integer, UUID>();
            for (int n = thread; n < 160; n += 4) {
                ids.put(n, schedule(n, start + 10L * n));
                times.put(n, start + 10L * n + random.nextInt(-25, 8));
            }
            cancellers.add(threads.submit(() -> {
                var inTime = new ArrayList<Integer>();
                for (int n : times.keySet()) {
                    awaitTime(times.get(n));
                    if (cancel(ids.get(n))) {
                        inTime.add(n);
                    }
                }
                return inTime;
            }));
        }
        while (!cancellers.stream().allMatch(Future::isDone) || System.currentTimeMillis() < start + 1700) {
            move();
        }
        move();
        var all = new ArrayList<>(tables.rows("SELECT payload FROM outbox_log").stream()
                .map(Integer::valueOf)
                .toList());
        for (Future<List<Integer>> canceller : cancellers) {
            all.addAll(canceller.get());
        }
        assertThat(all)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 160).boxed().toList());
    }
}
