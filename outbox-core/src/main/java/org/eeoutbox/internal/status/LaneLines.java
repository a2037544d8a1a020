package org.eeoutbox.internal.status;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.Lanes;
import org.eeoutbox.internal.release.Node;
import org.eeoutbox.internal.release.Nodes;
import org.eeoutbox.internal.release.ReceiverState;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.transport.Queues;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.jspecify.annotations.Nullable;

/** Makes the status of each lane and receiver, and tells {@link Overdue} which of them no node attends to. */
final class LaneLines {
    /** An older figure is of a source that no node looks at any more. */
    private static final Duration FIGURES_LAST = Duration.ofMinutes(3);

    private static final String MISSED = """
            SELECT lane_id, event_type, COUNT(*), 0 FROM outbox_held WHERE state = 'MISSED' AND lane_id = ANY (?) AND %s
             GROUP BY lane_id, event_type""";

    private final Sql sql;
    private final Tenants tenants;
    private final Unsent unsent;
    private final Overdue overdue;
    private final Instant now;

    /** What the rows of lanes and receivers have in common. */
    private record Work(
            boolean paused,
            @Nullable String node,
            TopicStatus.@Nullable Stall stall,
            @Nullable Instant turnedAt) {
        static Work of(ResultSet row) throws SQLException {
            String reason = row.getString("stall_reason");
            return new Work(
                    row.getBoolean("is_paused"),
                    row.getString("node"),
                    reason == null
                            ? null
                            : new TopicStatus.Stall(
                                    reason, Sql.instant(row, "stalled_since"), Sql.instantOrNull(row, "retry_at")),
                    Sql.instantOrNull(row, "turned_at"));
        }
    }

    LaneLines(Sql sql, Tenants tenants, Unsent unsent, Overdue overdue, Instant now) {
        this.sql = sql;
        this.tenants = tenants;
        this.unsent = unsent;
        this.overdue = overdue;
        this.now = now;
    }

    /** By topic, and within one its destinations, its consumers and its receivers. */
    List<LaneStatus> read() throws SQLException {
        List<Node> running = Nodes.running(sql, null);
        var lines = new ArrayList<>(lanes(running));
        if (!tenants.isLimited()) {
            lines.addAll(sql.list("SELECT * FROM outbox_receiver", row -> receiver(row, running)));
        }
        lines.sort(Comparator.comparing(LaneStatus::topic)
                .thenComparing(line -> line.endpoint().kind())
                .thenComparing(line -> line.endpoint().name()));
        return lines;
    }

    private List<LaneStatus> lanes(List<Node> running) throws SQLException {
        var works = new HashMap<Lane, Work>();
        sql.each("SELECT * FROM outbox_lane l WHERE " + Lanes.LISTED, row -> works.put(Lane.of(row), Work.of(row)));
        Map<String, List<Lane>> byTopic = works.keySet().stream()
                .sorted(Comparator.comparingLong(Lane::id))
                .collect(Collectors.groupingBy(Lane::topic));
        Map<Queues.Name, LaneStatus.Queue> queues = tenants.isLimited() ? Map.of() : Queues.current(sql);
        Map<Long, List<LaneStatus.Type>> types = types();
        var unlogged = new HashMap<>(unsent.unlogged());
        var lines = new ArrayList<LaneStatus>();
        byTopic.values()
                .forEach(ofTopic -> ofTopic.forEach(lane -> {
                    Counts counts = unsent.on(lane);
                    // What is not in the log yet counts once, at the topic's oldest destination.
                    if (lane.is(Lane.Kind.DESTINATION) && lane.isActive() && unlogged.containsKey(lane.topic())) {
                        counts = counts.plus(unlogged.remove(lane.topic()));
                    }
                    if (!tenants.isLimited()
                            || !counts.equals(Counts.NONE)
                            || unsent.missedSince().containsKey(lane.id())) {
                        boolean inUse = Node.isInUse(lane, ofTopic, running);
                        lines.add(lane(
                                lane,
                                requireNonNull(works.get(lane)),
                                counts,
                                inUse,
                                queues,
                                types.getOrDefault(lane.id(), List.of())));
                    }
                }));
        // A topic's first events are pending before it has a lane.
        unlogged.forEach((topic, counts) -> lines.add(new LaneStatus(
                topic,
                Endpoint.destination("queue:" + topic),
                null,
                counts,
                false,
                null,
                null,
                false,
                false,
                null,
                null,
                List.of())));
        return lines;
    }

    private LaneStatus lane(
            Lane lane,
            Work work,
            Counts counts,
            boolean inUse,
            Map<Queues.Name, LaneStatus.Queue> queues,
            List<LaneStatus.Type> types) {
        Optional<Instant> neglected =
                overdue.neglectedSince(unsent.dueSince(lane), work.paused(), work.stall(), work.turnedAt());
        if (!lane.isActive()) {
            overdue.note(Duty.LANES, lane.toString(), work.turnedAt());
        } else if (work.stall() == null || lane.is(Lane.Kind.CONSUMER)) {
            // A stalled destination says why it waits, and may be one of a crowd that is tried in turn.
            neglected.ifPresent(since -> overdue.note(lane.kind().duty(), lane.toString(), since));
        }
        types.stream()
                .filter(type -> type.missed() > 0)
                .forEach(type -> overdue.note(
                        Duty.TYPES,
                        "%s of the type %s in %s".formatted(type.missed(), Text.quote(type.type()), lane),
                        unsent.missedSince().get(lane.id())));
        Route route = lane.route();
        return new LaneStatus(
                lane.topic(),
                lane.endpoint(),
                null,
                counts,
                work.paused(),
                work.node(),
                work.stall(),
                !lane.isActive(),
                !inUse && (!lane.isActive() || neglected.isPresent()),
                route == null || route.kind() != Route.Kind.QUEUE
                        ? null
                        : queues.get(new Queues.Name(route.transport(), route.destination())),
                null,
                types);
    }

    /** Ignored events are not counted by tenant, so a caller who is limited to some is told of none. */
    private Map<Long, List<LaneStatus.Type>> types() throws SQLException {
        var byLane = new HashMap<Long, Map<String, LaneStatus.Type>>();
        Sql.Reader add = row -> byLane.computeIfAbsent(row.getLong(1), lane -> new TreeMap<>())
                .merge(
                        row.getString(2),
                        new LaneStatus.Type(row.getString(2), row.getLong(3), row.getLong(4)),
                        (one, other) -> new LaneStatus.Type(
                                one.type(), one.missed() + other.missed(), one.ignored() + other.ignored()));
        if (!unsent.missedSince().isEmpty()) {
            Where visible = new Where("TRUE").within(tenants, "tenant");
            sql.each(
                    MISSED.formatted(visible),
                    add,
                    Stream.concat(Stream.of(Sql.longs(unsent.missedSince().keySet())), Stream.of(visible.values()))
                            .toArray());
        }
        if (!tenants.isLimited()) {
            sql.each("SELECT lane_id, event_type, 0, ignored FROM outbox_type WHERE ignored > 0", add);
        }
        return byLane.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, lane -> List.copyOf(lane.getValue().values())));
    }

    private LaneStatus receiver(ResultSet row, List<Node> running) throws SQLException {
        var receiver = ReceiverState.of(row);
        Work work = Work.of(row);
        // A receiver always has work.
        Optional<Instant> neglected =
                overdue.neglectedSince(work.turnedAt(), work.paused(), work.stall(), work.turnedAt());
        if (receiver.active()) {
            neglected.ifPresent(since -> overdue.note(Duty.RECEIVE, receiver.toString(), since));
        } else {
            overdue.note(Duty.LANES, receiver + " from " + receiver.address(), work.turnedAt());
        }
        Instant measured = Sql.instantOrNull(row, "measured_at");
        LaneStatus.Queue queue = measured == null || measured.isBefore(now.minus(FIGURES_LAST))
                ? null
                : new LaneStatus.Queue(row.getLong("backlog"), row.getInt("consumers"), measured);
        // A polled table counts in rows, like a queue.
        boolean inBytes =
                row.getString("kind").equals("CAPTURE") && !receiver.address().startsWith("tram:");
        return new LaneStatus(
                receiver.topic(),
                Endpoint.receiver(receiver.name()),
                receiver.address(),
                Counts.NONE,
                work.paused(),
                work.node(),
                work.stall(),
                !receiver.active(),
                running.stream().noneMatch(node -> node.declares(receiver))
                        && (!receiver.active() || neglected.isPresent()),
                inBytes ? null : queue,
                inBytes && queue != null ? Long.valueOf(queue.messages()) : null,
                List.of());
    }
}
