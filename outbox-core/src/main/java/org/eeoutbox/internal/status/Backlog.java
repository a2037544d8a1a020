package org.eeoutbox.internal.status;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.ReceiverSettings;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Dialect;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.LaneRow;
import org.eeoutbox.internal.transport.Queues;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Trouble;
import org.jspecify.annotations.Nullable;

/** Counts unsent events. */
public final class Backlog {
    /** How many scheduled events a request counts itself. */
    private static final int MAX_SCHEDULED = 10_000;

    private static final String SCHEDULED =
            "outbox_pending WHERE wait_until > CURRENT_TIMESTAMP ORDER BY wait_until, seq LIMIT ";
    // One statement, so that an event that is moving between tables is counted once. Grouped by the topic alone,
    // which the lanes' second index has too, MariaDB would read the whole log.
    private static final String COUNTS = """
            SELECT topic, 'PENDING' AS state, COUNT(*) AS events, MIN(created_at) AS oldest, MIN(created_at) AS due
            FROM (SELECT topic, tenant, created_at FROM %3$s) prompt WHERE %2$s GROUP BY topic
            UNION ALL
            SELECT topic, 'PENDING', COUNT(*), MIN(wait_until), MIN(wait_until)
            FROM outbox_pending WHERE %4$s AND %2$s GROUP BY topic
            UNION ALL
            SELECT topic, 'SCHEDULED', COUNT(*), MIN(wait_until), MIN(wait_until)
            FROM (SELECT topic, tenant, wait_until FROM %5$s) soonest WHERE %2$s GROUP BY topic
            UNION ALL
            SELECT l.topic, 'WAITING', COUNT(g.log_position), MIN(g.unsent_since), MIN(g.logged_at)
            FROM %1$s AND %6$s AND %2$s
            GROUP BY l.topic, l.cursor_position HAVING COUNT(g.log_position) > 0
            UNION ALL
            SELECT topic, CAST(state AS VARCHAR), COUNT(*), MIN(unsent_since), MIN(due_at) FROM outbox_held
            WHERE %7$s AND %2$s GROUP BY topic, state""";

    private final Database database;
    private final ScheduledTally tally;

    private record Part(
            String topic,
            Counts counts,
            boolean pending,
            @Nullable Instant due) {}

    public Backlog(Database database) {
        this.database = database;
        tally = new ScheduledTally(database);
    }

    public ScheduledTally tally() {
        return tally;
    }

    /** A caller who is limited to tenants sees only the topics in which those have unsent events. */
    public Status status(Tenants tenants) {
        return database.transaction(sql -> {
            Instant now = sql.time();
            var counts = new HashMap<String, Counts>();
            var overdue = new Overdue(now);
            for (Part part : parts(sql, tenants, now)) {
                counts.merge(part.topic(), part.counts(), Counts::plus);
                overdue.note(part.topic(), part.pending(), part.due());
            }
            boolean exact = sql.first("SELECT seq FROM " + SCHEDULED + "1 OFFSET " + MAX_SCHEDULED, row -> true)
                    .isEmpty();
            tally.correct(counts, tenants, exact);
            var lanes = new TreeMap<String, LaneStatus>();
            // A topic's first events are pending before it has a lane.
            counts.forEach((key, count) -> lanes.put(
                    key,
                    new LaneStatus(
                            key,
                            Endpoint.destination(Route.defaultFor(key).label()),
                            null,
                            count,
                            false,
                            null,
                            null,
                            false,
                            false,
                            null,
                            null)));
            Map<Queues.Name, LaneStatus.Queue> queues = tenants.isLimited() ? Map.of() : Queues.current(sql);
            sql.each("SELECT * FROM outbox_lane", row -> {
                String key = row.getString("topic");
                if (!tenants.isLimited() || counts.containsKey(key)) {
                    lanes.put(key, lane(row, counts.getOrDefault(key, Counts.NONE), queues, overdue));
                }
            });
            List<Trouble> troubles = overdue.troubles(sql, tenants);
            troubles.addAll(TroubleRows.current(sql));
            return new Status(now, topics(lanes.values()), List.copyOf(lanes.values()), troubles, exact);
        });
    }

    private List<Part> parts(Sql sql, Tenants tenants, Instant now) throws SQLException {
        Where visible = new Where("TRUE").within(tenants, "tenant");
        Dialect dialect = database.dialect();
        return sql.list(
                COUNTS.formatted(
                        dialect.lanesWithUnsent(),
                        visible,
                        dialect.promptRows(),
                        Sql.isDue("wait_until"),
                        SCHEDULED + MAX_SCHEDULED,
                        LaneRow.GETS,
                        dialect.everyHeldRow()),
                row -> new Part(
                        row.getString("topic"),
                        counts(row, now),
                        Set.of("PENDING", "SCHEDULED").contains(row.getString("state")),
                        Sql.instantOrNull(row, "due")),
                Collections.nCopies(5, visible.values()).stream()
                        .flatMap(Stream::of)
                        .toArray());
    }

    private static Counts counts(ResultSet row, Instant now) throws SQLException {
        long events = row.getLong("events");
        long age = Sql.secondsSince(row, "oldest", now);
        String state = row.getString("state");
        return switch (state.equals("PENDING") ? State.WAITING : State.valueOf(state)) {
            case SCHEDULED -> new Counts(events, 0, 0, 0, 0, 0, 0);
            case WAITING -> new Counts(0, events, 0, 0, 0, age, age);
            case RETRYING -> new Counts(0, 0, events, 0, 0, 0, age);
            case HELD -> new Counts(0, 0, 0, events, 0, 0, age);
            case PARKED -> new Counts(0, 0, 0, 0, events, 0, age);
            case SENT, APPLIED, LOGGED, DISCARDED, ERASED -> Counts.NONE;
        };
    }

    private static LaneStatus lane(
            ResultSet row, Counts counts, Map<Queues.Name, LaneStatus.Queue> queues, Overdue overdue)
            throws SQLException {
        LaneRow lane = LaneRow.of(row);
        Route route = lane.route();
        String reason = row.getString("stall_reason");
        TopicStatus.Stall stall = reason == null
                ? null
                : new TopicStatus.Stall(reason, Sql.instant(row, "stalled_since"), Sql.instantOrNull(row, "retry_at"));
        boolean unattended = overdue.noteLane(lane, stall, Sql.instantOrNull(row, "turned_at"));
        boolean capture = route.transport().equals(ReceiverSettings.CAPTURE);
        String from = capture || route.destination().contains("://") ? route.destination() : route.label();
        LaneStatus.Queue queue = route.kind() == Route.Kind.QUEUE || lane.name().isReceiver()
                ? queues.get(new Queues.Name(
                        route.transport(),
                        lane.name().isReceiver() ? lane.name().key() : route.destination()))
                : null;
        // A polled table counts in rows, like a queue.
        Long lagBytes = queue != null && capture && !from.startsWith("tram:") ? Long.valueOf(queue.messages()) : null;
        return new LaneStatus(
                lane.name().topic(),
                lane.endpoint(),
                lane.name().isReceiver() ? from : null,
                counts,
                lane.paused(),
                row.getString("node"),
                stall,
                lane.isLeftOver(),
                lane.isLeftOver() || (unattended && !lane.name().isOwn()),
                lagBytes == null ? queue : null,
                lagBytes);
    }

    private static List<TopicStatus> topics(Collection<LaneStatus> lanes) {
        var topics = new ArrayList<TopicStatus>();
        lanes.stream()
                .collect(Collectors.groupingBy(LaneStatus::topic, TreeMap::new, Collectors.toList()))
                .forEach((topic, own) -> {
                    List<LaneStatus> sending = own.stream()
                            .filter(lane -> lane.is(Endpoint.Kind.DESTINATION) && !lane.leftOver())
                            .toList();
                    boolean paused = !sending.isEmpty() && sending.stream().allMatch(LaneStatus::paused);
                    topics.add(new TopicStatus(
                            topic,
                            own.stream().map(LaneStatus::counts).reduce(Counts.NONE, Counts::plus),
                            paused,
                            own.get(0).node(),
                            sending.stream()
                                    .filter(lane -> paused || !lane.paused())
                                    .flatMap(lane -> Stream.ofNullable(lane.stall()))
                                    .findFirst()
                                    .orElse(null)));
                });
        return topics;
    }

    /** Whether any event is due, or being retried, or about to be freed by a discard. */
    public boolean hasWork() {
        // Before and after, since a discarded event is in no count, and what it frees may be in none for a moment.
        BooleanSupplier held = () -> database.autoCommit(
                        sql -> sql.first("SELECT 1 FROM outbox_held WHERE due_at IS NOT NULL LIMIT 1", row -> true))
                .isPresent();
        return held.getAsBoolean() || status(Tenants.ALL).total().waiting() > 0 || held.getAsBoolean();
    }
}
