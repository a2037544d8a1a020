package org.eeoutbox.internal.release;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.RouteColumns;
import org.jspecify.annotations.Nullable;

/** The rows of {@code outbox_node} and {@code outbox_offer}. Each node writes only its own, and forgets those that have stopped. */
public final class Nodes {
    /** How often a node renews its row. */
    static final Duration RENEWAL = Duration.ofSeconds(10);

    private static final Duration LIFE = RENEWAL.multipliedBy(3);

    /** A server can take this long between the outbox's start and its first tick. */
    private static final Duration FIRST_LIFE = Duration.ofSeconds(150);

    /** How long after its life a node's types are waited for. With the next renewal, that is about a minute after a stop. */
    private static final Duration GRACE = Duration.ofSeconds(45);

    private static final String ADD = """
            INSERT INTO outbox_node (id, name, application, relays, started_at, present_since, running_until)
            VALUES (?, ?, ?, ?, CURRENT_TIMESTAMP, CURRENT_TIMESTAMP, %s)""".formatted(Sql.LATER);
    private static final String OFFER = "INSERT INTO outbox_offer (" + RouteColumns.NAMES
            + ", node_id, slot, topic, kind, target, event_type, address) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";

    // MariaDB assigns from left to right.
    private static final String RENEW = """
            UPDATE outbox_node SET present_since = CASE WHEN running_until < CURRENT_TIMESTAMP THEN CURRENT_TIMESTAMP ELSE present_since END,
                   running_until = %s
             WHERE id = ?""".formatted(Sql.LATER);
    private static final String PRESENCE = """
            SELECT id, running_until > CURRENT_TIMESTAMP, running_until < %1$s, present_since < %1$s FROM outbox_node
             ORDER BY started_at""".formatted(Sql.LATER);
    private static final String READ = """
            SELECT n.id, n.application, n.relays, n.started_at, n.running_until > CURRENT_TIMESTAMP AS is_running, o.*
              FROM outbox_node n LEFT JOIN outbox_offer o ON o.node_id = n.id AND %s ORDER BY n.started_at, n.id, o.slot""";

    private Nodes() {}

    /** Oldest first, with their offers for one topic or for all. */
    public static List<Node> read(Sql sql, @Nullable String topic) throws SQLException {
        Where which = new Where("TRUE").ifGiven("o.topic = ?", topic);
        var nodes = new LinkedHashMap<UUID, Node>();
        sql.each(
                READ.formatted(which),
                row -> {
                    UUID id = UUID.fromString(row.getString("id"));
                    Node node = nodes.get(id);
                    if (node == null) {
                        node = new Node(
                                id,
                                row.getString("application"),
                                row.getBoolean("relays"),
                                Sql.instant(row, "started_at"),
                                row.getBoolean("is_running"),
                                new ArrayList<>());
                        nodes.put(id, node);
                    }
                    offer(row).ifPresent(node.offers()::add);
                },
                which.values());
        return List.copyOf(nodes.values());
    }

    public static List<Node> running(Sql sql, @Nullable String topic) throws SQLException {
        return read(sql, topic).stream().filter(Node::running).toList();
    }

    private static Optional<Offer> offer(ResultSet row) throws SQLException {
        String topic = row.getString("topic");
        String target = row.getString("target");
        return switch (String.valueOf(row.getString("kind"))) {
            case "DESTINATION" -> Optional.of(new Offer.Destination(topic, RouteColumns.read(row)));
            case "CONSUMER" -> Optional.of(new Offer.Consumer(topic, target, row.getString("event_type")));
            case "RECEIVER" -> Optional.of(new Offer.Receiver(topic, target, row.getString("address")));
            default -> Optional.empty();
        };
    }

    /** Runs in a transaction. A node that is starting gets longer for its first renewal. */
    static void add(Sql sql, UUID id, Settings settings, List<Offer> offers, boolean starting) throws SQLException {
        sql.update("DELETE FROM outbox_offer WHERE node_id = ?", id);
        sql.update(
                ADD,
                id,
                settings.node(),
                settings.source(),
                settings.relay().enabled(),
                (starting ? FIRST_LIFE : LIFE).toMillis());
        sql.batch(
                OFFER,
                IntStream.range(0, offers.size()).boxed().toList(),
                slot -> Arrays.asList(values(id, slot, offers.get(slot))));
    }

    private static @Nullable Object[] values(UUID id, int slot, Offer offer) {
        if (offer instanceof Offer.Destination to) {
            return RouteColumns.values(
                    to.route(), id, slot, to.topic(), "DESTINATION", to.route().label(), null, null);
        }
        if (offer instanceof Offer.Consumer consumer) {
            return RouteColumns.values(
                    null, id, slot, consumer.topic(), "CONSUMER", consumer.name(), consumer.type(), null);
        }
        var receiver = (Offer.Receiver) offer;
        return RouteColumns.values(
                null, id, slot, receiver.topic(), "RECEIVER", receiver.name(), null, receiver.address());
    }

    /** Returns false if the node has been forgotten. */
    static boolean renew(Sql sql, UUID id) throws SQLException {
        return sql.update(RENEW, LIFE.toMillis(), id) == 1;
    }

    static void stop(Sql sql, UUID id) throws SQLException {
        sql.update("UPDATE outbox_node SET running_until = CURRENT_TIMESTAMP WHERE id = ?", id);
    }

    /**
     * Returns the running nodes, and forgets those whose grace is over. Only a node that has been present for all of that time
     * does so: after an outage of the database, or a restart of all nodes, the others have had no chance to renew.
     */
    static Set<UUID> survey(Database database, UUID self) {
        var running = new HashSet<UUID>();
        var lapsed = new ArrayList<UUID>();
        var present = new HashSet<UUID>();
        database.autoCommit(sql -> sql.list(
                PRESENCE,
                row -> {
                    UUID id = UUID.fromString(row.getString(1));
                    if (row.getBoolean(2)) {
                        running.add(id);
                    } else if (row.getBoolean(3)) {
                        lapsed.add(id);
                    }
                    return row.getBoolean(4) && present.add(id);
                },
                -GRACE.toMillis(),
                -GRACE.toMillis()));
        if (present.contains(self)) {
            lapsed.forEach(id -> database.transaction(sql -> forget(sql, id)));
        }
        return running;
    }

    private static boolean forget(Sql sql, UUID id) throws SQLException {
        return sql.update("DELETE FROM outbox_node WHERE id = ? AND running_until < CURRENT_TIMESTAMP", id) == 1
                && sql.update("DELETE FROM outbox_offer WHERE node_id = ?", id) > 0;
    }
}
