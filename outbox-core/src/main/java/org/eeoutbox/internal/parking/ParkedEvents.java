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
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.status.Causes;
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
            SELECT shown.*, (SELECT COUNT(*) FROM outbox_held b WHERE %1$s) AS held,
                   (SELECT MIN(b.unsent_since) FROM outbox_held b WHERE %1$s) AS oldest
              FROM (SELECT * FROM outbox_held p WHERE %2$s ORDER BY p.log_position LIMIT ?) shown
             ORDER BY log_position""";
    // Not a join: the table fills in seconds, and a plan made for its old size would compare every pair of rows.
    private static final String HELD_BY_CAUSE = """
            SELECT cause, SUM(held), MIN(oldest) AS oldest
              FROM (SELECT MAX(cause) AS cause, COUNT(since) AS held, MIN(since) AS oldest
                      FROM (SELECT topic, event_key, cause, NULL AS since FROM outbox_held p WHERE %s
                            UNION ALL
                            SELECT topic, event_key, NULL, unsent_since FROM outbox_held b WHERE %s) rows_of_keys
                     GROUP BY topic, event_key) by_key
             WHERE cause IS NOT NULL AND held > 0 GROUP BY cause""";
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
        return new Where("p.state = 'PARKED'")
                .ifGiven("p.topic = ?", filter.topic())
                .ifGiven("p.event_type = ?", filter.type())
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
        Where where = matching(filter, tenants).and("p.log_position > ?", paging.afterOr(0));
        Where behind = held(tenants).and("b.topic = shown.topic AND b.event_key = shown.event_key");
        Object[] values = behind.values(behind.values(where.values(paging.limit() + 1)));
        return database.report(sql -> {
            Instant now = sql.time();
            return paging.of(
                    sql.list(PAGE.formatted(behind, where), row -> event(row, now), values), ParkedEvent::position);
        });
    }

    public Causes causes(ParkedFilter filter, Tenants tenants) {
        return database.report(sql -> {
            Instant now = sql.time();
            database.dialect().groupByHashing(sql);
            Where where = matching(filter.until(now), tenants);
            Map<String, List<Part>> parts =
                    sql.list(GROUPS.formatted(where), ParkedEvents::part, where.values()).stream()
                            .collect(Collectors.groupingBy(Part::cause));
            Where behind = held(tenants);
            Map<String, Held> held = sql.map(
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
                row.getString("topic"),
                row.getString("tenant"),
                row.getLong("events"),
                Sql.instant(row, "since"));
    }

    private static ParkedEvent event(ResultSet row, Instant now) throws SQLException {
        long held = row.getLong("held");
        return new ParkedEvent(
                Sql.id(row),
                row.getLong("log_position"),
                row.getString("topic"),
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
