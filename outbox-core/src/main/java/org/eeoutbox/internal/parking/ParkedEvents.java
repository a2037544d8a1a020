package org.eeoutbox.internal.parking;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Routes;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** Lists and groups parked events. Reads {@code outbox_held} only, so no payload is touched. */
public final class ParkedEvents {
    private static final int MAX_CAUSES = 100;
    private static final int MAX_NAMES = 6;
    private static final String PAGE = """
            SELECT shown.*, l.route_kind, l.destination, l.consumer, l.transport, l.converter, l.group_by, l.may_drop, l.message_format,
                   (SELECT COUNT(*) FROM outbox_held b WHERE %1$s) AS held,
                   (SELECT MIN(b.unsent_since) FROM outbox_held b WHERE %1$s) AS oldest
              FROM (SELECT * FROM outbox_held p WHERE %2$s ORDER BY p.log_position, p.target LIMIT ?) shown
              LEFT JOIN outbox_lane l ON l.topic = shown.topic
             ORDER BY log_position, target""";
    private static final String HELD_BY_CAUSE = """
            SELECT p.cause, COUNT(*), MIN(b.unsent_since) AS oldest
              FROM outbox_held p JOIN outbox_held b ON b.topic = p.topic AND b.event_key = p.event_key
             WHERE %s AND %s GROUP BY p.cause""";

    /** As {@code Route.label} spells a destination. */
    private static final String OWN_LANES_TO = """
        SELECT o.topic FROM outbox_lane o
         WHERE ? = CASE WHEN o.route_kind IS NULL THEN CONCAT('queue:', o.topic)
                        WHEN o.route_kind = 'NONE' THEN 'none'
                        WHEN o.destination LIKE 'jndi:%' THEN o.destination
                        WHEN o.route_kind = 'TOPIC' THEN CONCAT('topic:', o.destination)
                        ELSE CONCAT('queue:', o.destination) END""";

    private static final String GROUPS = """
            SELECT p.cause, p.topic, p.tenant, COUNT(*) AS events, MIN(p.failed_at) AS since
              FROM outbox_held p WHERE %s GROUP BY p.cause, p.topic, p.tenant""";

    private final Database database;

    private record Part(
            String cause, String topic, @Nullable String tenant, long events, Instant since) {}

    private record Held(long events, long oldestSeconds) {
        static final Held NONE = new Held(0, 0);
    }

    public ParkedEvents(Database database) {
        this.database = database;
    }

    /** A condition on {@code outbox_held p}. */
    static Where matching(ParkedFilter filter, Tenants tenants) {
        List<UUID> ids = filter.ids();
        var where = new Where("p.state = 'PARKED'");
        String topic = filter.topic();
        if (topic != null) {
            where.and(
                    "(p.topic = ? OR p.topic = CONCAT(CAST(? AS VARCHAR), p.target))",
                    topic,
                    topic + LaneName.SEPARATOR);
        }
        Endpoint at = filter.at();
        if (at != null) {
            String target = LaneName.target(at);
            where.and("(p.target = ? OR (p.target = '' AND p.topic IN (%s)))".formatted(OWN_LANES_TO), target, target);
        }
        return where.ifGiven("p.event_type = ?", filter.type())
                .ifGiven("p.event_key = ?", filter.key())
                .ifGiven("p.tenant = ?", filter.tenant())
                .ifGiven("p.cause = ?", filter.cause())
                .ifGiven("p.failed_at >= ?", filter.from())
                .ifGiven("p.failed_at <= ?", filter.to())
                .ifGiven("p.event_id = ANY (?)", ids == null ? null : Sql.ids(ids))
                .within(tenants, "p.tenant");
    }

    /** In log order. */
    public Page<ParkedEvent> list(ParkedFilter filter, Paging paging, Tenants tenants) {
        long after = paging.afterOr(0);
        Where where = matching(filter, tenants)
                .and("p.log_position >= ? AND (p.log_position > ? OR p.target > ?)", after, after, paging.tie());
        Where behind = held(tenants).and("b.topic = shown.topic AND b.event_key = shown.event_key");
        Object[] values = behind.values(behind.values(where.values(paging.limit() + 1)));
        return database.report(sql -> {
            Instant now = sql.time();
            Page<Map.Entry<String, ParkedEvent>> page = paging.of(
                    sql.list(
                            PAGE.formatted(behind, where),
                            row -> Map.entry(row.getString("target"), event(row, now)),
                            values),
                    row -> row.getValue().position(),
                    Map.Entry::getKey);
            return new Page<>(page.items().stream().map(Map.Entry::getValue).toList(), page.next());
        });
    }

    public Causes causes(ParkedFilter filter, Tenants tenants) {
        return causes(filter, tenants, true);
    }

    /** Finding what is held behind each cause takes two thirds of the time. */
    public Causes causes(ParkedFilter filter, Tenants tenants, boolean withHeld) {
        return database.report(sql -> {
            Instant now = sql.time();
            database.dialect().groupByHashing(sql);
            Where where = matching(filter.until(now), tenants);
            Map<String, List<Part>> parts =
                    sql.list(GROUPS.formatted(where), ParkedEvents::part, where.values()).stream()
                            .collect(Collectors.groupingBy(Part::cause));
            Where behind = held(tenants);
            Map<String, Held> held = !withHeld || parts.isEmpty()
                    ? Map.of()
                    : sql.map(
                            HELD_BY_CAUSE.formatted(where, behind),
                            row -> new Held(row.getLong(2), Sql.secondsSince(row, "oldest", now)),
                            where.values(behind.values()));
            List<Causes.Cause> causes = parts.entrySet().stream()
                    .map(group -> cause(group.getValue(), held.getOrDefault(group.getKey(), Held.NONE)))
                    .sorted(Comparator.comparingLong(Causes.Cause::parked)
                            .reversed()
                            .thenComparing(Causes.Cause::cause))
                    .toList();
            return new Causes(
                    now,
                    causes.stream().mapToLong(Causes.Cause::parked).sum(),
                    causes.stream().mapToLong(Causes.Cause::held).sum(),
                    causes.stream().limit(MAX_CAUSES).toList());
        });
    }

    private static Where held(Tenants tenants) {
        return new Where("b.state = 'HELD'").within(tenants, "b.tenant");
    }

    private static Causes.Cause cause(List<Part> parts, Held held) {
        return new Causes.Cause(
                parts.get(0).cause(),
                parts.stream().mapToLong(Part::events).sum(),
                someOf(parts.stream().map(Part::topic)),
                someOf(parts.stream().flatMap(part -> Stream.ofNullable(part.tenant()))),
                Collections.min(parts, Comparator.comparing(Part::since)).since(),
                held.events(),
                held.oldestSeconds());
    }

    private static List<String> someOf(Stream<String> names) {
        return names.distinct().sorted().limit(MAX_NAMES).toList();
    }

    private static Part part(ResultSet row) throws SQLException {
        return new Part(
                row.getString("cause"),
                LaneName.parse(row.getString("topic")).topic(),
                row.getString("tenant"),
                row.getLong("events"),
                Sql.instant(row, "since"));
    }

    private static ParkedEvent event(ResultSet row, Instant now) throws SQLException {
        long held = row.getLong("held");
        LaneName lane = LaneName.parse(row.getString("topic"));
        return new ParkedEvent(
                Sql.id(row),
                row.getLong("log_position"),
                lane.topic(),
                lane.isConsumer() ? null : Routes.of(row).label(),
                row.getString("consumer"),
                row.getString("event_type"),
                row.getString("event_key"),
                row.getString("tenant"),
                row.getString("cause"),
                row.getString("error"),
                row.getInt("attempts"),
                Sql.instant(row, "failed_at"),
                held,
                held == 0 ? 0 : Sql.secondsSince(row, "oldest", now));
    }
}
