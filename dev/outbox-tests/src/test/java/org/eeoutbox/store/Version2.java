package org.eeoutbox.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.eeoutbox.testing.Waiting.eventually;

import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.launcher.Broker;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Receiver;
import org.eeoutbox.testing.Scratch;
import org.eeoutbox.testing.Store;
import org.eeoutbox.testing.Tables;

/**
 * What must become of the dumps in {@code version2}, which that release's own code wrote. Events are named by their payloads.
 *
 * <p>Topic {@code t} goes to the queues {@code a} and {@code b}, and to the consumers {@code stock} and {@code mail}. The queue
 * {@code gone} and the consumer {@code former} are left over, and {@code later} was only rewound.
 *
 * <ul>
 *   <li>1 and 4 are sent, and 3 is erased. 10 is parked at {@code a} and {@code stock}, with 11 behind it.
 *   <li>20 was corrected to 21 and then 22 at {@code a}, and to 24 at {@code stock}. Its correction 23 waits at {@code b}.
 *   <li>25 is discarded at {@code b}, and is about to be at {@code stock}. 30 is being retried at {@code b}.
 *   <li>40 waits in the log, at {@code a} under a dead node's lease. 50 is pending, and 60 is scheduled.
 *   <li>{@code mail} has applied all up to 30 but 25. It was rewound, and has passed two events again.
 *   <li>Of four resends, the third is running. It has sent 1, and is stalled.
 * </ul>
 *
 * <p>Topic {@code u} is paused, and has every setting of a route. {@code back} has returned to its default queue, for which it
 * also has a left-over lane. {@code quiet} had no broker. {@code in} is only received, and 94 and 95 wait for its consumer.
 * Retention has removed events of {@code in} and {@code old}. Two topics are malformed, and look like names of lanes.
 */
final class Version2 {
    private Version2() {}

    /** What the lanes and receivers have in both versions, before the migration or after it. */
    static List<String> leasesAndStalls(Tables tables, boolean migrated) {
        String columns = "SELECT " + (migrated ? "is_paused" : "paused")
                + ", lease_until, node, turned_at, stalls, stalled_since, stall_reason, retry_at, ";
        String query = migrated
                ? columns + "sent FROM outbox_lane WHERE kind <> 'RESEND' UNION ALL " + columns
                        + "received FROM outbox_receiver"
                : columns + "sent FROM outbox_lane";
        return tables.rows(query).stream().sorted().toList();
    }

    static void assertMigrated(Tables tables) {
        assertLanes(tables);
        assertEvents(tables);
        assertThat(tables.rows("SELECT id, lane_id, state, skipped, error FROM outbox_resend ORDER BY id"))
                .containsExactly(
                        "1 20 DONE 1 null",
                        "2 21 CANCELLED 0 null",
                        "3 22 RUNNING 0 The broker is down",
                        "4 23 CANCELLED 0 null");
        assertThat(tables.rows("""
                SELECT topic, name, kind, address, state, owner, resume_at, received, backlog, consumers
                  FROM outbox_receiver WHERE token IS NULL ORDER BY id"""))
                .containsExactly(
                        "in bound BROKER jndi:java:/jms/in LEFT_OVER null null 0 null null",
                        "in feed FEED https://other.invalid/outbox/v1/events?topic=in ACTIVE shop 1234 0 null null",
                        "in feed-gone FEED http://gone.invalid/v1/events LEFT_OVER null 77 0 null null",
                        "in orders BROKER queue:inbound ACTIVE shop null 3 7 1",
                        "old news BROKER topic:news ACTIVE shop null 1 null null",
                        "rows rows CAPTURE debezium:public.rows ACTIVE shop {\"lsn\":4711} 1 null null",
                        "tram tram CAPTURE tram:message LEFT_OVER null m-9 0 null null");
        assertThat(tables.rows("SELECT destination, messages FROM outbox_queue"))
                .containsExactly("a 3");
        assertThat(tables.rows("""
                SELECT topic, log_position, others_position, COUNT(event_id), COUNT(others_logged_at)
                  FROM outbox_purged GROUP BY topic, log_position, others_position ORDER BY topic""")).containsExactly("in 0 3 0 1", "old 1 2 1 1");
    }

    /** Has a node of the same application go on from the migrated rows. */
    static void goOn(Tables tables, Store store) throws Exception {
        tables.update(LocalHandlers.EFFECTS);
        var handlers = new LocalHandlers(tables.pool())
                .on("stock", "t", "Test", LocalHandlers.recording("stock"))
                .on("mail", "t", null, LocalHandlers.recording("mail"))
                .on("stock", "in", "Test", LocalHandlers.recording("received"));
        var broker = new Broker(Scratch.folder("artemis"), 0);
        String url = broker.start();
        List<String> settings = List.of("source=shop", "broker.url=" + url, "route.t.destination=queue:a,queue:b");
        try (var node = LocalNode.of(handlers, Map.of(), null, settings);
                var ticks = LocalNode.tick(node);
                var a = new Receiver(url, "a");
                var b = new Receiver(url, "b");
                var resent = new Receiver(url, "again");
                var captured = new Receiver(url, "rows")) {
            a.expect(40, 50);
            b.await(4);
            assertThat(b.payloads()).containsExactlyInAnyOrder("23", "30", "40", "50");
            // The resend leaves out what is parked or held at the first destination, and has its correction.
            resent.expect(4, 22, 25, 30);
            captured.expect(96);
            eventually(() -> assertThat(tables.effects("mail")).containsExactlyInAnyOrder("25", "40", "50"));
            eventually(() -> assertThat(tables.effects("received")).containsExactly("94", "95"));

            for (Endpoint at : List.of(Endpoint.destination("queue:a"), Endpoint.consumer("stock"))) {
                store.actions().replay(tables.idOf("10"), at, MigrationRig.ANN);
            }
            tables.publish("t", "p", 12);
            a.expect(40, 50, 10, 11, 12);
            eventually(() -> assertThat(tables.effects("stock"))
                    .containsExactlyInAnyOrder("40", "50", "10", "11", "12")
                    .containsSubsequence("10", "11", "12"));
            assertThat(store.resends()
                            .start("t", new LogRange(null, null), Route.typed("more"), MigrationRig.ANN)
                            .id())
                    .isEqualTo(5);
        } finally {
            broker.stop();
        }
        assertThat(tables.rows("SELECT state, cursor_position FROM outbox_lane WHERE id IN (13, 14, 18) ORDER BY id"))
                .containsExactly("LEFT_OVER 0", "LEFT_OVER 6", "LEFT_OVER 6");
    }

    private static void assertLanes(Tables tables) {
        assertThat(tables.rows("""
                SELECT id, kind, topic, target, transport, state, owner, start_position, cursor_position, end_position,
                       rewound_through, revision FROM outbox_lane WHERE token IS NULL ORDER BY id"""))
                .containsExactly(
                        "1 DESTINATION a b > consumer:c queue:a b > consumer:c default ACTIVE null 0 19 null 0 0",
                        "2 DESTINATION back queue:back default ACTIVE null 0 0 null 0 0",
                        "3 DESTINATION back queue:back null LEFT_OVER null 0 0 null 0 0",
                        "4 CONSUMER in stock null ACTIVE shop 0 3 null 24 0",
                        "5 DESTINATION j jndi:java:/jms/j default ACTIVE shop 0 0 null 0 0",
                        "6 DESTINATION logged none default ACTIVE shop 0 0 null 0 0",
                        "7 DESTINATION odd > receiver:x queue:odd > receiver:x default ACTIVE null 0 0 null 0 0",
                        "8 DESTINATION old queue:old default ACTIVE null 0 2 null 0 0",
                        "9 DESTINATION quiet none default ACTIVE null 0 21 null 0 0",
                        "10 CONSUMER quiet stock null ACTIVE shop 0 0 null 24 0",
                        "11 DESTINATION rows queue:rows default ACTIVE null 0 0 null 0 0",
                        "12 DESTINATION t queue:a default ACTIVE shop 0 11 null 0 1",
                        "13 CONSUMER t former null LEFT_OVER null 0 0 null 24 1",
                        "14 CONSUMER t later null LEFT_OVER null 6 6 null 24 1",
                        "15 CONSUMER t mail null ACTIVE shop 0 5 null 24 2",
                        "16 CONSUMER t stock null ACTIVE shop 0 11 null 24 1",
                        "17 DESTINATION t queue:b default ACTIVE shop 0 11 null 0 1",
                        "18 DESTINATION t queue:gone null LEFT_OVER null 0 6 null 0 1",
                        "19 DESTINATION u topic:routed second ACTIVE shop 0 16 null 0 0",
                        "20 RESEND t queue:done default ENDED null 0 6 6 0 0",
                        "21 RESEND t topic:cancelled default ENDED null 5 5 11 0 0",
                        "22 RESEND t queue:again default ACTIVE null 0 4 11 0 0",
                        "23 RESEND u topic:routed second ENDED null 0 0 16 0 0");
        assertThat(tables.rows("SELECT id FROM outbox_lane WHERE qualified")).containsExactly("3");
        assertThat(tables.rows("SELECT id FROM outbox_lane WHERE group_by = '' ORDER BY id"))
                .containsExactly("5", "6", "9");
        assertThat(tables.rows(
                        "SELECT id, converter, group_by, message_format FROM outbox_lane WHERE may_drop ORDER BY id"))
                .containsExactly("19 shout tenant,type debezium", "23 shout tenant,type debezium");
        assertThat(
                        tables.rows(
                                "SELECT sent, batch_limit, stalls, stall_reason FROM outbox_lane WHERE id = 22 AND retry_at IS NOT NULL"))
                .containsExactly("1 50 1 The broker is down");
        assertThat(tables.rows("SELECT lane_id, event_type FROM outbox_type WHERE taken"))
                .containsExactlyInAnyOrder("4 Test", "10 ", "13 Test", "15 ", "16 Test", "16 Größe \"XL\"");
    }

    private static void assertEvents(Tables tables) {
        assertThat(tables.rows("SELECT lane_id, log_position, content_position, state FROM outbox_held ORDER BY 1, 2"))
                .containsExactly(
                        "1 19 19 PARKED",
                        "12 7 7 PARKED",
                        "12 8 8 HELD",
                        "16 7 7 PARKED",
                        "16 8 8 HELD",
                        "16 10 10 DISCARDED",
                        "17 9 15 WAITING",
                        "17 11 11 RETRYING",
                        "18 6 6 PARKED");
        assertThat(tables.rows("SELECT lane_id, log_position FROM outbox_passed ORDER BY 1, 2"))
                .containsExactly("1 19", "9 21", "12 11", "15 0", "15 5", "16 11", "17 11", "18 6", "19 16");
        assertThat(tables.rows("SELECT lane_id, log_position, outcome FROM outbox_resolved ORDER BY 1, 2"))
                .containsExactly("12 9 SENT", "16 9 SENT", "17 10 DISCARDED");
        assertThat(tables.rows("SELECT lane_id, log_position FROM outbox_attempt ORDER BY id"))
                .containsExactly(
                        "12 7", "12 9", "17 9", "17 10", "17 11", "16 7", "16 9", "16 10", "18 6", "12 9", "1 19");
        assertThat(tables.rows("SELECT lane_id, log_position, content_position FROM outbox_correction ORDER BY 1"))
                .containsExactly("12 9 13", "16 9 14", "17 9 15");
    }
}
