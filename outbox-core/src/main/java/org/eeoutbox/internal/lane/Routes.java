package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.log.Head;

/** The routes that every node follows. They live on the lanes' rows. */
public final class Routes {
    private static final String SAVE = """
            UPDATE outbox_lane SET route_kind = ?, destination = ?, transport = ?, converter = ?, group_by = ?,
                may_drop = ?, route_owner = ?
             WHERE topic = ?""";

    private final Database database;

    public Routes(Database database) {
        this.database = database;
    }

    /** Makes these the routes of their owner. Its other topics go back to the default, and are returned. */
    public List<String> save(String owner, Map<String, Route> routes) {
        routes.forEach((topic, route) -> database.transaction(sql -> {
            Head.ensureLane(sql, topic);
            return sql.update(
                    SAVE,
                    route.kind().name(),
                    route.destination(),
                    route.transport(),
                    route.converter(),
                    String.join(",", route.groupBy()),
                    route.mayDrop(),
                    owner,
                    topic);
        }));
        return database.autoCommit(sql -> {
            List<String> deleted =
                    sql.list("SELECT topic FROM outbox_lane WHERE route_owner = ?", row -> row.getString(1), owner);
            deleted.removeIf(routes::containsKey);
            for (String topic : deleted) {
                sql.update(SAVE + " AND route_owner = ?", null, null, null, null, null, false, null, topic, owner);
            }
            return deleted;
        });
    }

    /** Returns the stored routes by topic. */
    public Map<String, Route> all() {
        var routes = new TreeMap<String, Route>();
        database.autoCommit(sql -> sql.list(
                        "SELECT * FROM outbox_lane WHERE route_kind IS NOT NULL",
                        row -> Map.entry(row.getString("topic"), of(row))))
                .forEach(stored -> routes.put(stored.getKey(), stored.getValue()));
        return routes;
    }

    public static Route of(ResultSet lane) throws SQLException {
        String kind = lane.getString("route_kind");
        if (kind == null) {
            return Route.defaultFor(lane.getString("topic"));
        }
        String groupBy = lane.getString("group_by");
        return new Route(
                Route.Kind.valueOf(kind),
                lane.getString("destination"),
                lane.getString("transport"),
                lane.getString("converter"),
                groupBy.isEmpty() ? List.of() : List.of(groupBy.split(",", -1)),
                lane.getBoolean("may_drop"));
    }
}
