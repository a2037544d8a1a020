package org.eeoutbox.internal.parking;

import static java.util.Objects.requireNonNull;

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
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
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
            SELECT l.*, shown.*,
                   (SELECT COUNT(*) FROM outbox_held b WHERE %1$s) AS held,
                   (SELECT MIN(b.unsent_since) FROM outbox_held b WHERE %1$s) AS oldest
              FROM (SELECT * FROM outbox_held p WHERE %2$s ORDER BY p.log_position, p.lane_id LIMIT ?) shown
              JOIN outbox_lane l ON l.id = shown.lane_id
             ORDER BY log_position, lane_id""";
    private static final String HELD_BY_CAUSE = """
            SELECT p.cause, COUNT(*), MIN(b.unsent_since) AS oldest
              FROM outbox_held p JOIN outbox_held b ON b.lane_id = p.lane_id AND b.event_key = p.event_key
             WHERE %s AND %s GROUP BY p.cause""";

    private static final String GROUPS = """
            SELECT p.cause, p.lane_id, p.tenant, COUNT(*) AS events, MIN(p.failed_at) AS since
              FROM outbox_held p WHERE %s GROUP BY p.cause, p.lane_id, p.tenant""";

    private final Database database;

    private record Part(String cause, long lane, @Nullable String tenant, long events, Instant since) {}

    private record Held(long events, long oldestSeconds) {
        static final Held NONE = new Held(0, 0);
    }

    public ParkedEvents(Database database) {
        this.database = database;
    }

    /** A condition on {@code outbox_held p}. */
    static Where matching(Sql sql, ParkedFilter filter, Tenants tenants) throws SQLException {
        List<UUID> ids = filter.ids();
        var where = new Where("p.state = 'PARKED'");
        if (filter.topic() != null || filter.at() != null) {
            where.and(
                    "p.lane_id = ANY (?)",
                    Sql.longs(Lanes.listed(sql, filter.topic(), filter.at()).stream()
                            .map(Lane::id)
                            .toList()));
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
        long tie = paging.tie().matches("\\d{1,18}") ? Long.parseLong(paging.tie()) : 0;
        Where behind = held(tenants).and("b.lane_id = shown.lane_id AND b.event_key = shown.event_key");
        return database.report(sql -> {
            Instant now = sql.time();
            Where where = matching(sql, filter, tenants)
                    .and("p.log_position >= ? AND (p.log_position > ? OR p.lane_id > ?)", after, after, tie);
            Page<Map.Entry<String, ParkedEvent>> page = paging.of(
                    sql.list(
                            PAGE.formatted(behind, where),
                            row -> Map.entry(row.getString("lane_id"), event(row, now)),
                            behind.values(behind.values(where.values(paging.limit() + 1)))),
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
            Where where = matching(sql, filter.until(now), tenants);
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
            Map<Long, Lane> lanes = Lanes.byId(
                    sql,
                    parts.values().stream()
                            .flatMap(List::stream)
                            .map(Part::lane)
                            .distinct()
                            .toList());
            List<Causes.Cause> causes = parts.entrySet().stream()
                    .map(group -> cause(group.getValue(), lanes, held.getOrDefault(group.getKey(), Held.NONE)))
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

    private static Causes.Cause cause(List<Part> parts, Map<Long, Lane> lanes, Held held) {
        return new Causes.Cause(
                parts.get(0).cause(),
                parts.stream().mapToLong(Part::events).sum(),
                someOf(parts.stream()
                        .map(part -> requireNonNull(lanes.get(part.lane())).topic())),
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
                row.getLong("lane_id"),
                row.getString("tenant"),
                row.getLong("events"),
                Sql.instant(row, "since"));
    }

    private static ParkedEvent event(ResultSet row, Instant now) throws SQLException {
        long held = row.getLong("held");
        Endpoint at = Lane.of(row).endpoint();
        return new ParkedEvent(
                Sql.id(row),
                row.getLong("log_position"),
                row.getString("topic"),
                at.as(Endpoint.Kind.DESTINATION),
                at.as(Endpoint.Kind.CONSUMER),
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
