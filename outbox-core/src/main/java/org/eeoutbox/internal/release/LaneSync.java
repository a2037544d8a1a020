package org.eeoutbox.internal.release;

import static java.util.Objects.requireNonNull;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.jdbc.Assignments;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.ConsumerTypes;
import org.eeoutbox.internal.lane.HeldRows;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.lane.RouteColumns;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.resend.Resends;
import org.eeoutbox.internal.transport.BrokersInUse;
import org.eeoutbox.status.State;
import org.jspecify.annotations.Nullable;

/** Brings the lanes and the receivers into line with what the running nodes say. It writes and locks nothing while they are. */
final class LaneSync {
    private static final Logger LOG = System.getLogger(LaneSync.class.getName());
    private static final String DECLARED = """
            SELECT DISTINCT topic FROM outbox_lane WHERE state = 'ACTIVE' AND (owner IS NOT NULL OR target = 'none')""";
    private static final String HELD = """
            log_position, content_position, event_id, event_type, event_key, tenant, size_bytes, unsent_since, state, attempts,
            due_at, failed_at, error, cause""";

    private final Database database;
    private final ReceiverSync receivers;

    LaneSync(Database database, Settings settings) {
        this.database = database;
        receivers = new ReceiverSync(database, settings);
    }

    void run() {
        List<Node> nodes = database.autoCommit(sql -> Nodes.read(sql, null));
        Set<String> outdated = database.autoCommit(sql -> {
            var topics = new TreeSet<>(sql.list(DECLARED, row -> row.getString(1)));
            nodes.forEach(node -> node.offers().forEach(offer -> topics.add(offer.topic())));
            return plan(sql, nodes, topics).keySet();
        });
        for (String topic : outdated) {
            Optional<List<LaneChange>> done = Optional.empty();
            while (done.isEmpty()) {
                done = database.transaction(sql -> change(sql, topic));
            }
            done.get().forEach(LaneSync::report);
        }
        receivers.run(nodes);
    }

    /** Returns the changes of each topic that needs any. */
    private static Map<String, List<LaneChange>> plan(Sql sql, List<Node> nodes, Set<String> topics)
            throws SQLException {
        List<Lane> all = Lanes.where(sql, new Where("topic = ANY (?)", Sql.texts(topics)));
        Map<String, List<Lane>> destinations = byTopic(all, Lane.Kind.DESTINATION);
        Map<String, List<Lane>> consumers = byTopic(all, Lane.Kind.CONSUMER);
        Map<Long, Map<String, Boolean>> taken = ConsumerTypes.taken(
                sql, consumers.values().stream().flatMap(List::stream).toList());
        boolean brokerExpected = BrokersInUse.isExpected(sql);
        List<Node> running = nodes.stream().filter(Node::running).toList();
        var changes = new TreeMap<String, List<LaneChange>>();
        for (String topic : topics) {
            var own = new ArrayList<>(
                    new RoutePlan(topic, nodes, destinations.getOrDefault(topic, List.of()), brokerExpected).changes());
            own.addAll(new ConsumerPlan(topic, running, consumers.getOrDefault(topic, List.of()), taken).changes());
            if (!own.isEmpty()) {
                changes.put(topic, own);
            }
        }
        return changes;
    }

    private static Map<String, List<Lane>> byTopic(List<Lane> lanes, Lane.Kind kind) {
        return lanes.stream().filter(lane -> lane.is(kind)).collect(Collectors.groupingBy(Lane::topic));
    }

    /** Plans again under the locks. Returns nothing if the topic has gained a lane since they were taken. */
    private Optional<List<LaneChange>> change(Sql sql, String topic) throws SQLException {
        // The lanes' locks come first, so that waiting for one never holds up the move.
        int locked = Lanes.lock(sql, new Where("topic = ?", topic)).size();
        List<Node> nodes = Nodes.read(sql, topic);
        // A replacement has the lock of the lane that it replaces, and may take long to copy its held rows.
        boolean adds = plan(sql, nodes, topic).stream()
                .anyMatch(one -> one instanceof LaneChange.Begin begin && !begin.replaces());
        long head = adds ? Head.lock(sql) : Head.read(sql);
        if (Lanes.ofTopic(sql, topic).size() != locked) {
            return Optional.empty();
        }
        var done = new ArrayList<LaneChange>();
        // The second round gives new consumers their types.
        for (int round = 0; round < 2; round++) {
            for (LaneChange change : plan(sql, nodes, topic)) {
                apply(sql, topic, change, head);
                done.add(change);
            }
        }
        return Optional.of(done);
    }

    private static List<LaneChange> plan(Sql sql, List<Node> nodes, String topic) throws SQLException {
        return plan(sql, nodes, Set.of(topic)).getOrDefault(topic, List.of());
    }

    private void apply(Sql sql, String topic, LaneChange change, long head) throws SQLException {
        if (change instanceof LaneChange.Begin begin) {
            begin(sql, topic, begin, head);
        } else if (change instanceof LaneChange.Use use) {
            Lanes.update(sql, use.lane().id(), inUse(use.route(), use.owner()));
            // A resend that waits at a converter's error goes on with the mended route.
            if (use.route() != null) {
                Resends.follow(sql, topic, requireNonNull(use.lane().route()), use.route());
            }
        } else if (change instanceof LaneChange.Retire retire) {
            boolean ends = retire.ends()
                    && sql.first(
                                    "SELECT 1 FROM outbox_held WHERE lane_id = ? LIMIT 1",
                                    row -> true,
                                    retire.lane().id())
                            .isEmpty();
            Lanes.update(
                    sql,
                    retire.lane().id(),
                    new Assignments().set("state = ?, turned_at = CURRENT_TIMESTAMP", ends ? "ENDED" : "LEFT_OVER"));
        } else if (change instanceof LaneChange.Take take) {
            ConsumerTypes.setTaken(sql, database.dialect(), take.lane().id(), take.type(), true);
        }
    }

    /** A consumer starts at the head. A topic's first destination starts at 0, since the log has no event for it yet. */
    private void begin(Sql sql, String topic, LaneChange.Begin begin, long head) throws SQLException {
        Lane after = begin.after();
        Lane ended = begin.ended();
        boolean consumer = begin.route() == null;
        long start = consumer ? head : after == null ? 0 : after.cursor();
        long id = ended == null
                ? Lanes.add(
                        sql,
                        consumer ? Lane.Kind.CONSUMER : Lane.Kind.DESTINATION,
                        topic,
                        begin.target(),
                        begin.route(),
                        start)
                : ended.id();
        if (ended != null) {
            Lanes.skip(sql, ended, start, State.LOGGED);
        }
        Lanes.reset(
                sql,
                id,
                inUse(begin.route(), begin.owner())
                        .set("qualified = ?, is_paused = ?", begin.qualified(), after != null && after.paused()));
        if (after != null && begin.replaces()) {
            long dealtWith = ended == null ? 0 : ended.cursor();
            copy(sql, "outbox_held", HELD, after, id, dealtWith);
            copy(sql, "outbox_correction", "log_position, content_position", after, id, dealtWith);
            // What was held behind an event that the lane had dealt with before is now first of its key.
            List<String> keys = sql.list(
                    "SELECT event_key FROM outbox_held WHERE lane_id = ? AND event_key IS NOT NULL AND log_position <= ?",
                    row -> row.getString(1),
                    after.id(),
                    dealtWith);
            new HeldRows(database.dialect())
                    .freeFirst(sql, Lanes.where(sql, new Where("id = ?", id)).get(0), Set.copyOf(keys));
        }
    }

    private static void copy(Sql sql, String table, String columns, Lane from, long to, long after)
            throws SQLException {
        sql.update(
                "INSERT INTO %1$s (lane_id, %2$s) SELECT ?, %2$s FROM %1$s WHERE lane_id = ? AND log_position > ?"
                        .formatted(table, columns),
                to,
                from.id(),
                after);
    }

    private static Assignments inUse(@Nullable Route route, @Nullable String owner) {
        return RouteColumns.assign(route).set("state = 'ACTIVE', owner = ?", owner);
    }

    private static void report(LaneChange change) {
        if (change instanceof LaneChange.Retire retire && !retire.ends()) {
            reportLeftOver(retire.lane());
        }
    }

    static void reportLeftOver(Object laneOrReceiver) {
        LOG.log(
                Level.WARNING,
                "No running node has " + laneOrReceiver + " any more. It keeps its place until an operator removes it");
    }
}
