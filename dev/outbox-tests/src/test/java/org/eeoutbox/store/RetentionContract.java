package org.eeoutbox.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cloudevents.jackson.JsonFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import org.eeoutbox.internal.config.HistorySettings;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Claim;
import org.eeoutbox.internal.lane.Outcome;
import org.eeoutbox.internal.lane.Settlement;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.status.HistoryGone;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Scope;
import org.eeoutbox.testing.Scratch;
import org.junit.jupiter.api.Test;

/** What retention removes, and what it leaves. */
abstract class RetentionContract extends StoreRig {
    static final Duration HOUR = Duration.ofHours(1);
    static final Scope T = new Scope(Set.of("t"), null, null);

    void sweep(Duration keepInbox, Path archive) {
        store.runRetention(new HistorySettings(HOUR, HOUR, keepInbox, archive));
    }

    /** Has the events up to a position been logged in a month of 2020. */
    void backdate(long through, int month) {
        tables.update(
                "UPDATE outbox_log SET logged_at = ? WHERE log_position <= ? AND logged_at > ?",
                time(month),
                through,
                time(12));
    }

    private static OffsetDateTime time(int month) {
        return OffsetDateTime.of(2020, month, 15, 0, 0, 0, 0, ZoneOffset.UTC);
    }

    void send(Object... payloads) {
        tables.publish("t", null, payloads);
        move();
        turn(null);
    }

    @Test
    void gaplessOnlySentEventsGoAndAnOldCursorIsTold() {
        UUID parked = parkFirstOfThree();
        store.actions().replace(parked, null, (event, lane) -> event, ANN);
        Claim lease = claim(LONG);
        var again = new Outcome.Failed(batchOf(lease).entries().get(0), Failure.of("no good"), null);
        store.settle(lease, true, new Settlement(List.of(again), 100, null));
        turn(null);
        send(5, 6);
        store.lanes().setPaused("paused", null, true, ANN);
        tables.publish("paused", "k", 7);
        tables.publish("t", "w", 8);
        move();
        backdate(8, 1);
        tables.update("UPDATE outbox_audit SET acted_at = ?", time(1));
        UUID last = tables.idOf("6");

        sweep(null, null);

        assertThat(log()).containsExactly("1 1", "2 2", "3 3", "4 1", "7 7", "8 8");
        assertThat(tables.rows("SELECT action FROM outbox_audit")).containsExactly("replace");
        assertThatThrownBy(() -> store.log().read(Scope.ALL, 5, 10, 1000))
                .isInstanceOfSatisfying(
                        HistoryGone.class, gone -> assertThat(gone.earliest()).isEqualTo(7));
        assertThatThrownBy(() -> store.log().before(T, time(1).toInstant())).isInstanceOf(HistoryGone.class);
        assertThatThrownBy(() -> store.resends().count("t", new LogRange(new LogRange.Position(6), null)))
                .isInstanceOf(HistoryGone.class);
        assertThat(store.log().positionOf(last)).contains(6L);
        assertThat(store.log().read(Scope.ALL, 6, 10, 1000).events()).hasSize(2);
        assertThat(store.log()
                        .read(new Scope(Set.of("paused"), null, null), 0, 10, 1000)
                        .events())
                .hasSize(1);

        store.actions().replay(parked, null, ANN);
        assertThat(turn(null)).containsExactly("1", "2", "3");
        assertThat(turn(null)).containsExactly("8");
        sweep(null, null);
        assertThat(log()).containsExactly("7 7");
        for (String table : List.of("attempt", "resolved", "passed")) {
            assertThat(tables.rows("SELECT * FROM outbox_" + table)).as(table).isEmpty();
        }
    }

    @Test
    void whatIsYoungOrAwaitsAResendStays() {
        send(1, 2, 3, 4);
        backdate(3, 1);
        Resend resend =
                store.resends().start("t", new LogRange(new LogRange.Position(2), null), Route.typed("again"), ANN);
        sweep(null, null);
        assertThat(log()).containsExactly("2 2", "3 3", "4 4");
        store.resends().cancel(resend.id(), ANN);
        sweep(null, null);
        assertThat(log()).containsExactly("4 4");
    }

    @Test
    void appliedOnceTheInboxOutlivesWhatCanBeResent() {
        send(1, 2);
        backdate(1, 1);
        String removed = tables.idOf("1").toString();
        String kept = tables.idOf("2").toString();
        for (String id : List.of(removed, kept, "foreign")) {
            tables.update("INSERT INTO outbox_inbox (consumer, event_id, applied_at) VALUES ('c', ?, ?)", id, time(1));
        }
        String inbox = "SELECT event_id FROM outbox_inbox";
        sweep(null, null);
        sweep(null, null);
        assertThat(tables.rows(inbox)).containsExactlyInAnyOrder(removed, kept, "foreign");
        sweep(HOUR, null);
        assertThat(tables.rows(inbox)).containsExactlyInAnyOrder(removed, kept);
        tables.update(
                "UPDATE outbox_inbox SET expires_at = ? WHERE expires_at < ?",
                time(1),
                OffsetDateTime.now().plusDays(8));
        sweep(HOUR, null);
        assertThat(tables.rows(inbox)).containsExactly(kept);
    }

    @Test
    void neverLostAMonthIsRemovedOnlyOnceItsArchiveIsWritten() throws Exception {
        send(1, "{\n}");
        send(3);
        send(4);
        backdate(2, 1);
        backdate(3, 3);
        Path folder = Scratch.folder("archive");

        sweep(null, folder.resolve("unmounted"));
        assertThat(log()).hasSize(4);

        sweep(null, folder);
        assertThat(log()).containsExactly("4 4");
        assertThat(folder.toFile().list())
                .containsExactlyInAnyOrder("outbox-2020-01.1-2.jsonl.gz", "outbox-2020-03.3-3.jsonl.gz");
        try (var in = new GZIPInputStream(Files.newInputStream(folder.resolve("outbox-2020-01.1-2.jsonl.gz")))) {
            assertThat(new String(in.readAllBytes(), UTF_8).lines())
                    .extracting(line -> new String(
                            new JsonFormat()
                                    .deserialize(line.getBytes(UTF_8))
                                    .getData()
                                    .toBytes(),
                            UTF_8))
                    .containsExactly("1", "{\n}");
        }
    }

    @Test
    void oneNodeSweepsAtATime() {
        send(1);
        backdate(1, 1);

        var lease = new Lease("outbox_history");
        UUID other = UUID.randomUUID();
        store.database().autoCommit(sql -> lease.take(sql, new Where("id = 1"), Lease.heldBy(other, HOUR)));
        sweep(null, null);
        assertThat(log()).hasSize(1);
        store.database().autoCommit(sql -> lease.release(sql, new Where("id = 1"), other));
        sweep(null, null);
        assertThat(log()).isEmpty();
    }
}
