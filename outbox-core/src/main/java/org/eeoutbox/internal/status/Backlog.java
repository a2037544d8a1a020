package org.eeoutbox.internal.status;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.status.Counts;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.LaneStatus;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Trouble;

/** Gives the status as the tables show it. */
public final class Backlog {

    private final Database database;
    private final ScheduledTally tally;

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
            var unsent = new Unsent(sql, database.dialect(), tenants, tally, now);
            var overdue = new Overdue(now);
            List<LaneStatus> lanes = new LaneLines(sql, tenants, unsent, overdue, now).read();
            List<Trouble> troubles = overdue.troubles(sql, tenants, unsent.dueToMove());
            troubles.addAll(TroubleRows.current(sql));
            return new Status(now, topics(lanes), List.copyOf(lanes), troubles, unsent.isScheduledExact());
        });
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
                            (sending.isEmpty() ? own : sending).get(0).node(),
                            sending.stream()
                                    .filter(lane -> paused || !lane.paused())
                                    .flatMap(lane -> Stream.ofNullable(lane.stall()))
                                    .findFirst()
                                    .orElse(null)));
                });
        return topics;
    }

    /** Whether any event is due, or being retried, or about to be freed by a discard. A left-over lane has no work. */
    public boolean hasWork() {
        String due = """
                SELECT 1 FROM outbox_held h JOIN outbox_lane l ON l.id = h.lane_id
                 WHERE h.due_at IS NOT NULL AND l.state = 'ACTIVE' LIMIT 1""";
        // Before and after, since a discarded event is in no count, and what it frees may be in none for a moment.
        BooleanSupplier held =
                () -> database.autoCommit(sql -> sql.first(due, row -> true)).isPresent();
        return held.getAsBoolean()
                || status(Tenants.ALL).lanes().stream()
                        .anyMatch(lane -> !lane.leftOver() && lane.counts().waiting() > 0)
                || held.getAsBoolean();
    }
}
