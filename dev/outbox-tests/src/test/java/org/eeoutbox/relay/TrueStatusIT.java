package org.eeoutbox.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.eeoutbox.testing.Waiting.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.eeoutbox.Envelope;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.junit.jupiter.api.Test;

/** Whatever keeps failing, or is due and not done, shows on every node. */
class TrueStatusIT extends RelayRig {
    private static void awaitTrouble(Outbox asked, Duty duty, String reason) {
        eventually(() -> assertThat(asked.status().status(Tenants.ALL).troubles())
                .anySatisfy(trouble -> {
                    assertThat(trouble.duty()).isEqualTo(duty);
                    assertThat(trouble.reason()).contains(reason);
                }));
    }

    private static void awaitNoTrouble(Outbox asked) {
        eventually(
                () -> assertThat(asked.status().status(Tenants.ALL).troubles()).isEmpty());
    }

    /** A statement that logs more events than this fails as it would on a full disk. */
    private void leaveRoomFor(int events) {
        tables.update("""
                CREATE OR REPLACE FUNCTION room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                  IF (SELECT COUNT(*) FROM added) > %s THEN RAISE disk_full USING MESSAGE = 'No space left on device'; END IF;
                  RETURN NULL;
                END $$""".formatted(events));
        tables.update(
                "CREATE OR REPLACE TRIGGER room AFTER INSERT ON outbox_log REFERENCING NEW TABLE AS added EXECUTE FUNCTION room()");
    }

    @Test
    void trueStatusAMoveThatKeepsFailingShowsOnAnotherNodeAndSmallerMovesAreTried() {
        Outbox console = node("relay.enabled=false").outbox();
        leaveRoomFor(0);
        tables.publishRange("t", 1, 600, 5);
        node();

        awaitTrouble(console, Duty.MOVE, "No space left on device");
        assertThat(console.status().status(new Tenants(Set.of("acme"))).troubles())
                .isNotEmpty()
                .noneMatch(trouble -> trouble.reason().contains("space"));

        leaveRoomFor(300);
        receive("t").expectRange(600);
        awaitNoTrouble(console);
    }

    @Test
    void trueStatusADatabaseThatTakesNoWritesShowsThoughNothingCanBeStored() {
        tables.publish("t", "k", 1);
        TestNode node = nodeWithoutTicks();
        tables.update("ALTER DATABASE "
                + tables.rows("SELECT current_database()").get(0) + " SET default_transaction_read_only = on");
        node.databaseLink().drop();
        closeLater(LocalNode.tick(node.outbox()));

        eventually(() -> assertThatCode(() -> awaitTrouble(node.outbox(), Duty.MOVE, "read-only transaction"))
                .doesNotThrowAnyException());
    }

    @Test
    void trueStatusWorkThatNoNodeDoesShowsWithoutAWordFromAnyNode() {
        Outbox console = node("relay.enabled=false").outbox();
        tables.publish("t", "k", 1);
        assertThat(console.status().status(Tenants.ALL).troubles()).isEmpty();

        tables.update("UPDATE outbox_pending SET created_at = created_at - INTERVAL '1 minute'");
        tables.update("UPDATE outbox_head SET logged_at = logged_at - INTERVAL '1 minute'");
        awaitTrouble(console, Duty.MOVE, "no node has moved any");

        store.move(10, 1000);
        tables.update("UPDATE outbox_log SET logged_at = logged_at - INTERVAL '1 minute'");
        awaitTrouble(console, Duty.SEND, "no node is sending them, in \"t\"");

        node();
        awaitNoTrouble(console);
    }

    @Test
    void neverLostAfterEveryTableIsEmptiedUnderARunningNode() {
        Outbox outbox = node().outbox();
        Receiver queue = receive("t");
        tables.publish("t", "k", 1, 2);
        tables.assertDrainedWithoutBlame();

        tables.update("TRUNCATE "
                + String.join(", ", tables.rows("SELECT tablename FROM pg_tables WHERE tablename LIKE 'outbox%'"))
                + " RESTART IDENTITY");
        tables.publish("t", "k", 3, 4);

        queue.expect(1, 2, 3, 4);
        awaitNoTrouble(outbox);
        assertThat(Store.open(tables.pool(), true).schema().isCurrent()).isTrue();
    }

    @Test
    void trueStatusAnArchiveThatCannotBeWrittenShowsOnAnotherNode() throws Exception {
        Outbox console = node("relay.enabled=false").outbox();
        tables.publish("t", "k", 1);
        store.move(10, 1000);
        tables.update("UPDATE outbox_log SET logged_at = logged_at - INTERVAL '1 year'");
        // A file in the folder's place stops even root, who may write to a read-only one.
        Path folder = Scratch.folder("archive").resolve("events");
        Files.createDirectory(folder);
        Outbox keeper = nodeWithoutTicks("history.keep=30d", "history.archive=" + folder)
                .outbox();
        Files.delete(folder);
        Files.createFile(folder);
        closeLater(LocalNode.tick(keeper));

        awaitTrouble(console, Duty.RETENTION, "Archiving failed");
    }

    @Test
    void aSlowConverterShortensTheBatches() {
        converters.put("slow", event -> {
            LockSupport.parkNanos(50_000_000);
            return event;
        });
        tables.publishRange("t", 1, 100, 5);
        node("route.t.converter=slow", "relay.lease=4s", "relay.send-timeout=2s");

        receive("t").expectRange(100);
        tables.assertDrainedWithoutBlame();
    }

    @Test
    void containedAConverterThatThrowsAnErrorOrHangsCostsOnlyThatEvent() {
        var released = new CompletableFuture<Envelope>();
        closeLater(() -> released.complete(null));
        converters.put("broken", event -> switch (event.key()) {
            case "deep" -> throw new StackOverflowError();
            case "assert" -> throw new AssertionError("never");
            case "hang" -> released.join();
            default -> event;
        });
        for (String key : List.of("a", "deep", "b", "assert", "c", "hang", "d")) {
            tables.publish("t", key, "\"" + key + "\"");
        }
        node("route.t.converter=broken", "relay.lease=4s", "relay.send-timeout=2s", "retry.attempts=2");

        tables.awaitCounts(0, 0, 3);
        receive("t").expect("\"a\"", "\"b\"", "\"c\"", "\"d\"");
        assertThat(String.join("\n", tables.rows("SELECT error FROM outbox_attempt")))
                .contains("StackOverflowError", "never", "did not return within 2 s");
    }

    @Test
    void aRouteThatIsDeletedFromItsApplicationsSettingsNoLongerAppliesAndOthersStay() {
        node("source=/billing", "route.b.destination=queue:bills").outbox().close();
        node("route.t.destination=queue:old").outbox().close();
        node("relay.enabled=false").outbox().close();
        assertThat(tables.rows("SELECT target FROM outbox_lane WHERE state = 'ACTIVE' ORDER BY topic"))
                .containsExactly("queue:bills", "queue:old");

        node();
        tables.publish("t", "k", 1);
        tables.publish("b", "k", 2);

        receive("t").expect(1);
        receive("bills").expect(2);
    }
}
