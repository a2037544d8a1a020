package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.config.Format;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.transport.BrokersInUse;

/** The routes that every node follows, and the lanes that applications have. They live on the lanes' rows. */
public final class Routes {
    /** The owner of the routes that an outbox without a broker gives the topics that have handlers. */
    private static final String NO_BROKER = "(no broker)";

    private static final Route NONE = new Route(Route.Kind.NONE, "", Route.DEFAULT_TRANSPORT, null, List.of(), false);

    // MariaDB assigns from left to right.
    private static final String SAVE = """
            UPDATE outbox_lane SET resume_at = CASE WHEN destination = ? THEN resume_at END,
                   route_kind = ?, destination = ?, transport = ?, converter = ?, group_by = ?, may_drop = ?,
                   message_format = ?, handled_types = ?, route_owner = ?
             WHERE topic = ?""";

    private static final String END_OWN = """
            UPDATE outbox_lane SET route_kind = NULL, destination = NULL, transport = NULL, converter = NULL, group_by = NULL,
                   may_drop = FALSE, message_format = NULL, route_owner = NULL
             WHERE route_owner = ?""";

    private final Database database;

    public Routes(Database database) {
        this.database = database;
    }

    /**
     * Makes these the routes, consumers and receivers of their owner, and returns the lanes that it no longer has. A
     * topic's own lane then goes back to the default. Any other keeps its place until an operator removes it.
     */
    public List<LaneName> save(String owner, Map<String, List<Route>> routes, List<WantedLane> others) {
        var kept = new HashSet<LaneName>();
        routes.forEach((topic, destinations) -> kept.addAll(save(owner, topic, destinations)));
        for (WantedLane lane : others) {
            database.autoCommit(sql -> store(sql, owner, requireUnshared(sql, owner, add(sql, lane))));
            kept.add(lane.name());
        }
        return database.autoCommit(sql -> {
            List<LaneName> ended = sql.list(
                    "SELECT topic FROM outbox_lane WHERE route_owner = ?",
                    row -> LaneName.parse(row.getString(1)),
                    owner);
            ended.removeAll(kept);
            for (LaneName lane : ended) {
                String end = lane.isOwn()
                        ? END_OWN
                        : "UPDATE outbox_lane SET route_owner = NULL, transport = '' WHERE route_owner = ?";
                sql.update(end + " AND topic = ?", owner, lane.key());
            }
            return ended;
        });
    }

    /** Each destination keeps the lane that it has, whatever its place in the list, and so neither misses nor repeats. */
    private List<LaneName> save(String owner, String topic, List<Route> destinations) {
        List<LaneRow> lanes = database.transaction(sql -> {
            Head.ensureLane(sql, topic);
            return LaneRow.ofTopic(sql, topic);
        });
        LaneRow own = lanes.get(0);
        Route ownRoute = destinations.stream()
                .filter(route ->
                        lanes.stream().noneMatch(lane -> lane.name().target().equals(route.label())))
                .min(Comparator.comparing(
                        route -> !route.label().equals(own.route().label())))
                .orElse(NONE);
        return database.autoCommit(sql -> {
            var names = new ArrayList<>(List.of(own.name()));
            for (Route route : destinations) {
                if (!route.equals(ownRoute)) {
                    var lane = new WantedLane(new LaneName(topic, route.label()), route, null);
                    lane.add(sql, database.dialect(), own.cursor(), own.paused());
                    names.add(store(sql, owner, lane));
                }
            }
            store(sql, owner, new WantedLane(own.name(), ownRoute, null));
            return names;
        });
    }

    /** Adds the lanes that are missing, so that they get every event from now on, and claims those that are left over. */
    public void keep(String owner, List<WantedLane> lanes) {
        for (WantedLane lane : lanes) {
            database.autoCommit(
                    sql -> find(sql, lane.name()).map(LaneRow::isLeftOver).orElse(true)
                            ? store(sql, owner, add(sql, lane))
                            : lane.name());
        }
    }

    private WantedLane add(Sql sql, WantedLane lane) throws SQLException {
        lane.add(sql, database.dialect(), Head.read(sql), false);
        return lane;
    }

    private static WantedLane requireUnshared(Sql sql, String owner, WantedLane lane) throws SQLException {
        Optional<String> other = find(sql, lane.name())
                .filter(stored -> !WantedLane.covers(lane.types(), stored.types()))
                .map(LaneRow::owner)
                .filter(name -> !name.equals(owner));
        if (other.isPresent()) {
            throw new OutboxException(
                    "The application %1$s has handlers of %2$s for other types, and the two would pass over each other's events. Give this consumer another name or, if this is that application, set outbox.source=%1$s"
                            .formatted(other.get(), lane.name()));
        }
        return lane;
    }

    private static Optional<LaneRow> find(Sql sql, LaneName lane) throws SQLException {
        return sql.first("SELECT * FROM outbox_lane WHERE topic = ?", LaneRow::of, lane.key());
    }

    private static LaneName store(Sql sql, String owner, WantedLane lane) throws SQLException {
        Route route = lane.route();
        if (route.format() != null) {
            Head.shutOutVersion1(sql);
        }
        // Version 1 allows no other kinds.
        Route.Kind kind = route.kind() == Route.Kind.CONSUMER ? Route.Kind.QUEUE : route.kind();
        sql.update(
                SAVE,
                route.destination(),
                kind.name(),
                route.destination(),
                route.transport(),
                route.converter(),
                String.join(",", route.groupBy()),
                route.mayDrop(),
                route.format() == null ? null : route.format().label(),
                lane.lines(),
                owner,
                lane.name().key());
        return lane.name();
    }

    /** Notes for good that this outbox has a default broker, so that no topic's events end in the log by default. */
    public void expectBroker(String node) {
        database.transaction(sql -> BrokersInUse.expect(sql, database.dialect(), node));
        database.autoCommit(sql -> sql.update(END_OWN, NO_BROKER));
    }

    /** Has a topic without a route end in the log. Returns false if it cannot, since some node has had a default broker. */
    public boolean doWithoutBroker(String topic) {
        return database.transaction(sql -> {
            Head.lock(sql);
            Head.ensureLane(sql, topic);
            boolean routed = sql.number("SELECT COUNT(route_kind) FROM outbox_lane WHERE topic = ?", topic) > 0;
            if (!routed && BrokersInUse.isExpected(sql)) {
                return false;
            }
            if (!routed) {
                store(sql, NO_BROKER, new WantedLane(LaneName.own(topic), NONE, null));
            }
            return true;
        });
    }

    /** Returns the stored routes, by the keys of their lanes. */
    public Map<String, Route> all() {
        var routes = new TreeMap<String, Route>();
        database
                .autoCommit(sql -> sql.list("SELECT * FROM outbox_lane WHERE route_kind IS NOT NULL", LaneRow::of))
                .stream()
                .filter(lane -> lane.name().isDestination() && !lane.isLeftOver())
                .forEach(lane -> routes.put(lane.name().key(), lane.route()));
        return routes;
    }

    public static Route of(ResultSet lane) throws SQLException {
        String kind = lane.getString("route_kind");
        if (kind == null) {
            return Route.defaultFor(lane.getString("topic"));
        }
        if (lane.getString("consumer") != null) {
            return Route.toConsumer(lane.getString("consumer"));
        }
        String groupBy = lane.getString("group_by");
        String format = lane.getString("message_format");
        return new Route(
                Route.Kind.valueOf(kind),
                lane.getString("destination"),
                lane.getString("transport"),
                lane.getString("converter"),
                groupBy.isEmpty() ? List.of() : List.of(groupBy.split(",", -1)),
                lane.getBoolean("may_drop"),
                format == null ? null : Format.parse(format));
    }
}
