package org.eeoutbox.consumers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;
import static org.eeoutbox.testing.Waiting.steadily;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eeoutbox.Payload;
import org.eeoutbox.Unavailable;
import org.eeoutbox.Unprocessable;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.control.Change;
import org.eeoutbox.internal.retention.OldRows;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Step;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Trouble;
import org.eeoutbox.testing.LocalHandlers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules for releases, and what rewinds and erasures do to a consumer, on every database. */
abstract class ReleaseContract extends ConsumerRig {
    private int published;

    /** A node of a release whose consumer {@code stock} takes these types. */
    private Outbox release(String... types) {
        var handlers = new LocalHandlers(tables.pool());
        for (String type : types) {
            handlers.on("stock", "t", type, (event, connection) -> {
                LocalHandlers.recording("stock").apply(event, connection);
                faults.getOrDefault(event.payload().text(), (same, unused) -> {})
                        .apply(event, connection);
            });
        }
        return node(handlers, "retry.attempts=1000");
    }

    /** Each word is a type's letter and a key, as in "A1 B1 A2". The payloads count up from 1. */
    private void publish(String words) {
        tables.update("INSERT INTO outbox_pending (topic, event_type, event_key, payload) VALUES "
                + Stream.of(words.strip().split(" "))
                        .map(word ->
                                "('t', '%s', '%s', '%s')".formatted(word.charAt(0), word.substring(1), ++published))
                        .collect(Collectors.joining(",")));
    }

    private List<Duty> troubles() {
        return store.backlog().status(Tenants.ALL).troubles().stream()
                .map(Trouble::duty)
                .toList();
    }

    private List<String> actionsOn(String payload) {
        return store.details().detail(tables.idOf(payload), null, Tenants.ALL).orElseThrow().audit().stream()
                .map(entry -> entry.operator() + " " + entry.action())
                .toList();
    }

    private void awaitTypes(LaneStatus.Type... types) {
        eventually(() -> assertThat(lane(STOCK).types()).containsExactly(types));
    }

    private void rewindType(String type) {
        eventually(
                () -> assertThat(store.missed().rewind("t", "stock", type, ANN)).isInstanceOf(Change.Done.class));
    }

    @Test
    void appliedInOrderAnOldNodesRestartPassesOverNoEventOfANewType() {
        Outbox old = release("A");
        release("A", "B");
        old.close();
        release("A");
        for (int round = 0; round < 10; round++) {
            publish("A1 B1 B2 A2 B3 ".repeat(4));
            eventually(() -> assertThat(tables.number("SELECT COUNT(*) FROM outbox_pending"))
                    .isZero());
        }

        tables.awaitEffects("stock", 200);
        tables.assertDrainedWithoutBlame();
        assertThat(lane(STOCK).types()).isEmpty();
    }

    @Test
    void appliedInOrderTwoReleasesThatEachLackATypeOfTheOtherTakeTurns() {
        release("A", "B");
        release("A", "C");
        publish(IntStream.range(0, 30)
                .mapToObj(key -> "B%1$s C%1$s A%1$s B%1$s ".formatted(key))
                .collect(Collectors.joining()));

        tables.awaitEffects("stock", 120);
        tables.assertDrainedWithoutBlame();
        assertThat(store.statistics().totals().applied()).isEqualTo(Map.of("stock", 120L));
    }

    @Test
    void neverLostAWithdrawnCanarysEventsAreWaitedForThenShownAndThenRewoundOrDismissed() {
        release("A");
        fail(1, new IllegalStateException("not yet"));
        Outbox canary = release("A", "B", "C");
        publish("Bretried Aretried");
        eventually(() -> assertThat(tables.counts().held()).isOne());
        canary.close();
        publish("Bk Ak Afree Ck Bk Dk");

        expect("stock", 5);
        steadily(Duration.ofSeconds(1), () -> assertThat(lane(STOCK).missed()).isZero());
        assertThatThrownBy(() -> store.lanes().remove("t", STOCK, ANN)).hasMessageContaining("is in use");

        tables.ageNodes(46);
        expect("stock", 5, 4);
        awaitTypes(new LaneStatus.Type("B", 2, 0), new LaneStatus.Type("C", 1, 0), new LaneStatus.Type("D", 0, 1));
        tables.awaitCounts(0, 1, 1);
        assertThat(troubles()).containsExactly(Duty.TYPES);
        assertThat(Stream.of("1", "3", "8")
                        .map(payload -> way(tables.idOf(payload)).get(1)))
                .containsExactly("consumer stock PARKED", "consumer stock MISSED", "consumer stock LOGGED");
        eventually(() -> assertThatThrownBy(() -> store.missed().rewind("t", "stock", "B", ANN))
                .hasMessageContaining("No running node"));

        assertThat(store.missed().dismiss("t", "stock", "C", ANN)).isOne();
        assertThat(way(tables.idOf("6"))).endsWith("consumer stock DISCARDED");
        assertThat(actionsOn("6")).containsExactly("ann dismiss");
        fail(10, new Unprocessable("later"));
        publish("Ck Ak");
        tables.awaitCounts(0, 1, 2);
        store.runRetention(new HistorySettings(Duration.ZERO, null, null, null));

        release("A", "B");
        rewindType("B");
        expect("stock", 5, 4, 3, 7);
        tables.awaitCounts(0, 1, 2);
        awaitTypes(new LaneStatus.Type("C", 0, 1), new LaneStatus.Type("D", 0, 1));
        assertThat(troubles()).isEmpty();
    }

    @Test
    void appliedInOrderAnEventThatWasOvertakenBeforeTheCursorPassedItIsMissedAndNotAppliedLate() {
        var later = new CountDownLatch(1);
        faults.put("1", (event, connection) -> {
            later.await();
            throw new Unavailable("down");
        });
        Outbox old = release("A");
        publish("Astalled Bk Ak Bother");
        expect("stock", 3);
        later.countDown();
        tables.awaitConsumerStall("stock", 1, "down");
        old.close();
        faults.clear();
        tables.update("UPDATE outbox_lane SET batch_limit = 1");

        release("A", "B");
        expect("stock", 3, 1, 4);
        awaitTypes(new LaneStatus.Type("B", 1, 0));
    }

    @Test
    void aRepeatOfAnAppliedEventOvertakesNothing() {
        Outbox first = release("A", "B");
        publish("Ak");
        expect("stock", 1);
        first.close();
        publish("Bk");
        tables.update(
                "INSERT INTO outbox_pending (event_id, topic, event_type, event_key, payload) VALUES (?, 't', 'A', 'k', '1')",
                tables.idOf("1").toString());
        store.move(10, 1000);

        release("A", "B");
        expect("stock", 1, 2);
    }

    @Test
    void neverLostAConsumerThatIsTakenOutGoesOnWhereItWasAfterARollback() {
        Outbox first = node(handlers(tables, "mail", "stock"));
        node(handlers(tables, "mail"));
        assertThat(lane(STOCK).leftOver()).isFalse();
        first.close();
        assertThat(lane(STOCK).leftOver()).isTrue();
        publish("A1 A1");
        expect("mail", 1, 2);

        node(handlers(tables, "mail", "stock"));
        expect("stock", 1, 2);
        assertThat(troubles()).isEmpty();
    }

    @Test
    void trueStatusWhatARemovedConsumerGaveUpStaysInSightWhenItComesBack() {
        fail(1, new Unprocessable("quotes the payload"));
        Outbox first = node(handlers(tables, "mail", "stock"));
        publish("A1");
        tables.awaitCounts(0, 0, 1);
        first.close();
        node(handlers(tables, "mail"));
        publish("A2");
        expect("mail", 1, 2);
        eventually(() -> assertThat(store.backlog().hasWork()).isFalse());
        assertThat(store.lanes().remove("t", STOCK, ANN)).isEqualTo(new Change.Done(2));

        assertThat(actionsOn("1")).containsExactly("ann remove");
        UUID parked = tables.idOf("1");
        Step.all(after -> store.erasures().step(ErasureTarget.ofIds(parked), after, ANN));
        assertThat(tables.rows("SELECT error FROM outbox_attempt")).isEmpty();

        node(handlers(tables, "mail", "stock"));
        publish("A1");
        expect("stock", 3);
        assertThat(way(tables.idOf("2"))).endsWith("consumer stock DISCARDED");
        assertThat(actionsOn("2")).containsExactly("ann remove");
    }

    @Test
    void aReceiverThatIsGivenAnotherSourceKeepsItsPlaceInTheFirstForARollback() {
        store.declare("receive.t.from=queue:in").stop();
        tables.update("UPDATE outbox_receiver SET resume_at = 'kept'");
        store.declare("receive.t.from=queue:other").stop();
        String rows = "SELECT address, state, resume_at FROM outbox_receiver ORDER BY id";
        assertThat(tables.rows(rows)).containsExactly("queue:in LEFT_OVER kept", "queue:other ACTIVE null");

        store.declare("receive.t.from=queue:in");
        Endpoint receiver = Endpoint.receiver("t");
        assertThat(store.lanes().remove("t", receiver, ANN)).isEqualTo(new Change.Done(0));
        assertThat(tables.rows(rows)).containsExactly("queue:in ACTIVE kept");
        assertThatThrownBy(() -> store.lanes().remove("t", receiver, ANN)).hasMessageContaining("in use");
    }

    private void replace(String payload, String with) {
        assertThat(store.actions()
                        .replace(
                                tables.idOf(payload),
                                STOCK,
                                (event, lane) -> event.with(Payload.of(with, Payload.JSON), null),
                                ANN))
                .isTrue();
    }

    @Test
    void aCorrectionOutlivesARewindAlsoIfItIsParkedAgain() {
        fail(1, new Unprocessable("wrong"));
        fail(10, new Unprocessable("still wrong"));
        node();
        publish("Ak Ak");
        tables.awaitCounts(0, 1, 1);
        store.lanes().setPaused("t", STOCK, true, ANN);
        replace("1", "10");
        rewind("stock", null);
        store.lanes().setPaused("t", STOCK, false, ANN);

        tables.awaitCounts(0, 1, 1);
        assertThat(tables.rows("SELECT error FROM outbox_held WHERE state = 'PARKED'"))
                .containsExactly("still wrong");
        faults.clear();
        store.actions().replay(tables.idOf("1"), STOCK, ANN);
        expect("stock", 10, 2);
    }

    @Test
    void appliedOnceAMalformedEventThatWasCorrectedIsSkippedAfterARewindAndOnlyTheRestWaits() {
        node();
        tables.publish("t", "k", "{", 2);
        tables.awaitCounts(0, 1, 1);
        replace("{", "1");
        expect("stock", 1, 2);
        store.lanes().setPaused("t", STOCK, true, ANN);
        tables.publish("t", "k", 3, 4);
        eventually(() -> assertThat(lane(STOCK).counts().waiting()).isEqualTo(2));
        rewind("stock", null);

        assertThat(lane(STOCK).counts().waiting()).isEqualTo(2);
        assertThat(store.lanes().waiting("t", STOCK).events()).isEqualTo(2);
        store.lanes().setPaused("t", STOCK, false, ANN);
        expect("stock", 1, 2, 3, 4);
        tables.awaitCounts(0, 0, 0);
        assertThat(store.statistics().totals().applied()).isEqualTo(Map.of("stock", 4L));
    }

    @ParameterizedTest(name = "the call outlasts its turn: {0}")
    @ValueSource(booleans = {false, true})
    void appliedInOrderAnEventThatIsErasedDuringItsCallDoesNotCommit(boolean outlasts) throws Exception {
        var begun = new CountDownLatch(1);
        var erased = new CountDownLatch(1);
        faults.put("1", (event, connection) -> {
            begun.countDown();
            erased.await();
            Thread.sleep(150);
        });
        node("relay.send-timeout=" + (outlasts ? "1s" : "8s"));
        publish("Ak Ak");
        begun.await();
        UUID id = tables.idOf("1");
        if (outlasts) {
            eventually(() -> assertThat(tables.counts().held()).isOne());
        }
        Step.all(after -> store.erasures().step(ErasureTarget.ofIds(id), after, ANN));
        if (outlasts) {
            expect("stock", 2);
        }
        erased.countDown();

        expect("stock", 2);
        steadily(
                Duration.ofMillis(500),
                () -> assertThat(tables.effects("stock")).containsExactly("2"));
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void neverLostARewindThatMeetsAStepOfRetentionIsTold() throws Exception {
        Outbox node = node();
        publish("Ak Ak");
        expect("stock", 1, 2);
        tables.awaitCounts(0, 0, 0);
        node.close();
        var amidStep = new CountDownLatch(1);
        CompletableFuture<Change> rewound = CompletableFuture.supplyAsync(
                () -> {
                    assertThatCode(amidStep::await).doesNotThrowAnyException();
                    return store.rewinds().rewind("t", "stock", new LogRange.Position(1), ANN);
                },
                task -> new Thread(task).start());

        // The step asks this once it has read the cursors, and before it commits.
        new OldRows(store.database(), 0).events("t", 0, Long.MAX_VALUE, Duration.ZERO, position -> {
            amidStep.countDown();
            steadily(Duration.ofMillis(200), () -> assertThat(rewound).isNotDone());
            return false;
        });

        assertThatThrownBy(rewound::join).hasCauseInstanceOf(HistoryGone.class);
    }
}
