package org.eeoutbox.internal.lane;

import java.sql.SQLException;
import java.util.Set;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Head;
import org.jspecify.annotations.Nullable;

/**
 * A lane beside a topic's own that an application has.
 *
 * @param route for a receiver, where it takes its messages from
 * @param types those that a consumer has handlers for; null for all
 */
public record WantedLane(
        LaneName name, Route route, @Nullable Set<String> types) {
    private static final String ADD = """
            INSERT INTO outbox_lane (topic, log_topic, consumer, cursor_position, start_position, paused, turned_at,
                                     route_kind, destination, transport, group_by, handled_types)
            VALUES (?, ?, ?, ?, ?, ?, CURRENT_TIMESTAMP, 'QUEUE', ?, '', '', ?)""";

    static boolean covers(@Nullable Set<String> types, @Nullable Set<String> others) {
        return types == null || (others != null && types.containsAll(others));
    }

    /** Adds its row, without an owner, unless that is there. It gets the events after the position. */
    public void add(Sql sql, Dialect dialect, long position, boolean paused) throws SQLException {
        Head.shutOutVersion1(sql);
        dialect.insertIfAbsent(
                sql,
                ADD,
                name.key(),
                name.isReceiver() ? null : name.topic(),
                name.isConsumer() ? route.destination() : null,
                position,
                position,
                paused,
                route.destination(),
                lines());
    }

    @Nullable
    String lines() {
        return types == null ? null : String.join("\n", types);
    }
}
