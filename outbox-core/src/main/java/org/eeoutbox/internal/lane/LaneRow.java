package org.eeoutbox.internal.lane;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Lease;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.status.Endpoint;
import org.jspecify.annotations.Nullable;

/**
 * A lane as it is stored.
 *
 * @param start the events up to this position came before it
 * @param owner the application that has stored its route
 * @param types those that a consumer has handlers for; null for all
 */
public record LaneRow(
        LaneName name,
        Route route,
        long cursor,
        long start,
        boolean paused,
        @Nullable String owner,
        @Nullable Set<String> types) {

    public static final Lease LEASE = new Lease("outbox_lane", "lease_until");

    /** A condition for the lanes that are neither paused nor resting after a stall. */
    public static final String ACTIVE = "NOT paused AND (retry_at IS NULL OR retry_at <= CURRENT_TIMESTAMP)";

    /** A condition for the rows of {@code outbox_log g} that count as events for {@code outbox_lane l}. */
    public static final String GETS = "g.replaces IS NULL AND (g.origin IS NULL OR l.consumer IS NOT NULL)";

    /** Returns all of a topic's lanes, its own first. */
    public static List<LaneRow> ofTopic(Sql sql, String topic) throws SQLException {
        List<LaneRow> lanes = sql.list(
                "SELECT * FROM outbox_lane WHERE topic >= ? AND topic < ? ORDER BY topic",
                LaneRow::of,
                topic,
                topic + "!");
        lanes.removeIf(lane -> !lane.name.topic().equals(topic));
        return lanes;
    }

    /** The same without its receivers. */
    public static List<LaneRow> readersOf(Sql sql, String topic) throws SQLException {
        return ofTopic(sql, topic).stream()
                .filter(lane -> !lane.name.isReceiver())
                .toList();
    }

    public static LaneRow of(ResultSet row) throws SQLException {
        String types = row.getString("handled_types");
        return new LaneRow(
                LaneName.parse(row.getString("topic")),
                Routes.of(row),
                row.getLong("cursor_position"),
                row.getLong("start_position"),
                row.getBoolean("paused"),
                row.getString("route_owner"),
                types == null ? null : types.lines().collect(Collectors.toUnmodifiableSet()));
    }

    public Endpoint endpoint() {
        return name.endpoint().orElseGet(() -> Endpoint.destination(route.label()));
    }

    /** Whether no application has said that it has this lane, or the one that had it has started without it. */
    public boolean isLeftOver() {
        return !name.isOwn() && owner == null;
    }

    /** Whether an event of its topic is for this lane. */
    public boolean gets(long position, boolean received) {
        return position > start && (name.isConsumer() || (name.isDestination() && !received));
    }
}
