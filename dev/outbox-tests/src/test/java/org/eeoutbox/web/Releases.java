package org.eeoutbox.web;

import java.util.List;
import java.util.Map;
import org.eeoutbox.internal.assembly.Outbox;
import org.eeoutbox.testing.LocalHandlers;
import org.eeoutbox.testing.LocalNode;
import org.eeoutbox.testing.Tables;

/** Gives the site's outbox the states that releases lead to, without deploying any. */
record Releases(Tables tables) {
    /** Has the shop's consumer miss events of a type, as if an earlier release had taken that. Returns their ids. */
    List<String> miss(String type, int events) {
        tables.update(
                "INSERT INTO outbox_type (lane_id, event_type, taken) SELECT id, ?, TRUE FROM outbox_lane WHERE target = 'stock'",
                type);
        return passOver(type, events);
    }

    /** Publishes the payloads 1 and up, of the tenant acme and a type that the shop's consumer lacks, and waits for all lanes. */
    List<String> passOver(String type, int events) {
        List<String> ids = tables.rows(
                "INSERT INTO outbox_pending (topic, event_type, tenant, event_key, payload) SELECT 'payments', ?, 'acme', 'k', n FROM generate_series(1, ?) n RETURNING event_id",
                type,
                events);
        tables.awaitCounts(0, 0, 0);
        return ids;
    }

    /** Runs another node, whose release of the shop's consumer takes a type. Once it is closed, it is forgotten at once. */
    AutoCloseable nodeTaking(String type, List<String> applied) {
        Outbox node = LocalNode.of(
                new LocalHandlers(tables.pool())
                        .on(
                                "stock",
                                "payments",
                                type,
                                (event, connection) ->
                                        applied.add(event.payload().text())),
                Map.of(),
                null,
                List.of("broker.url=none"));
        AutoCloseable ticks = LocalNode.tick(node);
        return () -> {
            ticks.close();
            node.close();
            tables.update(
                    "WITH gone AS (DELETE FROM outbox_offer WHERE event_type = ? RETURNING node_id) DELETE FROM outbox_node WHERE id IN (SELECT node_id FROM gone)",
                    type);
        };
    }

    /**
     * Leaves what a release leaves that has moved the topic t to another transport, and the receiver in to another queue.
     * The topic's old destination was paused and stalled.
     */
    void leaveOver() {
        tables.update("""
                INSERT INTO outbox_lane (kind, topic, target, transport, state, is_paused, stalls, stall_reason, stalled_since)
                VALUES ('DESTINATION', 't', 'queue:t', 'old', 'LEFT_OVER', TRUE, 1, 'down', now());
                INSERT INTO outbox_lane (kind, topic, target, transport, qualified)
                VALUES ('DESTINATION', 't', 'queue:t', 'default', TRUE);
                INSERT INTO outbox_receiver (topic, name, kind, address, owner, state)
                VALUES ('in', 'in', 'BROKER', 'queue:old', '/other', 'LEFT_OVER'), ('in', 'in', 'BROKER', 'queue:new', '/other', 'ACTIVE');
                INSERT INTO outbox_node (id, name, application, relays, started_at, present_since, running_until)
                VALUES (gen_random_uuid(), 'other', '/other', TRUE, now(), now(), now() + INTERVAL '1 hour');
                INSERT INTO outbox_offer (node_id, slot, kind, topic, target, address)
                SELECT id, 0, 'RECEIVER', 'in', 'in', 'queue:new' FROM outbox_node WHERE name = 'other'""");
    }
}
