package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.Envelope;
import org.eeoutbox.Payload;
import org.eeoutbox.internal.log.Logged;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;

/**
 * What must become of the dumps in {@code version1}, which that release's own code wrote. Events are named by their payloads.
 *
 * <p>On topic {@code t}, 1 and 4 are sent, 3 is erased, 10 is parked with 11 behind it, 20 is replaced by 21 with 22 behind it,
 * 25 is discarded, 30 is being retried, 40 waits in the log under a dead node's lease, 50 is pending and 60 is scheduled. A
 * resend has sent 1. Topic {@code u} has a route, is paused, and has 70 and an image.
 */
final class Version1 {
    private Version1() {}

    /** Has a relay go on from the migrated rows. */
    static void goOn(Tables tables, Store store, String dump) throws Exception {
        assertThat(tables.rows("SELECT topic, target, owner FROM outbox_lane ORDER BY id"))
                .containsExactly("t queue:t null", "u queue:routed (unknown)", "t queue:again null");
        assertThat(tables.counts())
                .extracting(Counts::scheduled, Counts::waiting, Counts::retrying, Counts::held, Counts::parked)
                .containsExactly(1L, 5L, 1L, 2L, 1L);

        var broker = new Broker(Scratch.folder("artemis"), 0);
        String url = broker.start();
        try (var node = LocalNode.of(tables, Map.of(), null, List.of("broker.url=" + url));
                var ticks = LocalNode.tick(node);
                var live = new Receiver(url, "t");
                var resent = new Receiver(url, "again");
                var routed = new Receiver(url, "routed")) {
            live.await(5);
            assertThat(live.payloads())
                    .containsExactlyInAnyOrder("21", "22", "30", "40", "50")
                    .containsSubsequence("21", "22")
                    .containsSubsequence("40", "50");
            resent.expect(4);
            eventually(() -> assertThat(tables.rows(
                            "SELECT r.state, sent FROM outbox_resend r JOIN outbox_lane l ON l.id = lane_id"))
                    .containsExactly("DONE 2"));
            tables.awaitCounts(2, 1, 1);

            store.actions().replay(tables.idOf("10"), null, MigrationRig.ANN);
            store.lanes().setPaused("u", null, false, MigrationRig.ANN);
            tables.publish("t", "p", 12);
            live.await(8);
            assertThat(live.payloads()).hasSize(8).endsWith("10", "11", "12");
            assertThat(routed.await(2))
                    .extracting(Envelope::payload)
                    .containsExactly(Payload.of("70", Payload.JSON), Payload.of(new byte[] {0, -1, 50}, "image/png"));
            tables.awaitCounts(0, 0, 0);
        } finally {
            broker.stop();
        }
        assertTheRestIsKept(tables, store, dump);
    }

    private static void assertTheRestIsKept(Tables tables, Store store, String dump) {
        assertThat(tables.counts().scheduled()).isOne();
        assertThat(Stream.of("1", "25")
                        .map(payload -> store.details().detail(tables.idOf(payload), null, Tenants.ALL))
                        .map(detail -> detail.orElseThrow().event().state()))
                .containsExactly(State.SENT, State.DISCARDED);
        List<Logged> log = store.log().read(Scope.ALL, 0, 100, 1 << 20).events();
        assertThat(log.get(0).event().key()).isEqualTo("鍵 😀 ");
        assertThat(log.get(1).erased()).isTrue();
        String token = dump.replaceFirst("(?s).*token is (\\S+).*", "$1");
        assertThat(store.tokens().holder(token).orElseThrow().scope())
                .isEqualTo(new Scope(Set.of("t"), null, Set.of("acme")));
        assertThat(tables.rows("SELECT action FROM outbox_audit ORDER BY id"))
                .startsWith("erase", "discard")
                .endsWith("replay", "resume");
        assertThatThrownBy(() ->
                        tables.update("INSERT INTO outbox_inbox (consumer, event_id) VALUES ('stock', 'applied')"))
                .hasMessageFindingMatch("(?i)duplicate|unique");
    }
}
