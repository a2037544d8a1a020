package org.eeoutbox.internal.status;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.lane.LaneRow;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Trouble;
import org.jspecify.annotations.Nullable;

/** Finds work that is due and that nothing is doing, whatever the cause. It needs no word from any node. */
final class Overdue {
    /** Well above a failover with the default lease. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int MAX_NAMED = 10;
    private static final String RESENDS = """
            SELECT id, topic, error, COALESCE(CASE WHEN stalls = 0 THEN free_at END, started_at) AS since FROM outbox_resend
            WHERE state = 'RUNNING' AND (stalls > 1 OR COALESCE(free_at, started_at) < ?) ORDER BY id""";

    private final Instant limit;
    private final Map<String, Instant> dueToSend = new HashMap<>();
    private final Map<Duty, Map<String, Instant>> neglected = new EnumMap<>(Duty.class);
    private Instant dueToMove = Instant.MAX;

    Overdue(Instant now) {
        limit = now.minus(PATIENCE);
    }

    /** Notes since when some of a topic's events have been due, for the move or for its lane. */
    void note(String topic, boolean pending, @Nullable Instant due) {
        if (due != null && pending) {
            dueToMove = earlier(dueToMove, due);
        } else if (due != null) {
            dueToSend.merge(topic, due, Overdue::earlier);
        }
    }

    /**
     * Comes after the events, and returns whether the lane has work that no node does. One that is paused already says why
     * it waits, and so does a stalled one for as long as it is being tried.
     */
    boolean noteLane(LaneRow lane, TopicStatus.@Nullable Stall stall, @Nullable Instant turnedAt) {
        LaneName name = lane.name();
        // A receiver always has work.
        Instant due = name.isReceiver() ? turnedAt : dueToSend.get(name.key());
        if (lane.isLeftOver()) {
            note(Duty.LANES, name, requireNonNullElse(turnedAt, limit));
        }
        if (due == null || lane.paused() || (stall != null && name.isOwn())) {
            return false;
        }
        Instant since = later(due, requireNonNullElse(turnedAt, due));
        boolean unattended =
                (stall == null ? since : later(since, requireNonNullElse(stall.nextAttempt(), since))).isBefore(limit);
        if (unattended && !lane.isLeftOver()) {
            note(name.isConsumer() ? Duty.APPLY : name.isReceiver() ? Duty.RECEIVE : Duty.SEND, name, since);
        }
        return unattended;
    }

    private void note(Duty duty, LaneName lane, Instant since) {
        neglected.computeIfAbsent(duty, any -> new TreeMap<>()).put(lane.toString(), since);
    }

    List<Trouble> troubles(Sql sql, Tenants tenants) throws SQLException {
        var troubles = new ArrayList<Trouble>();
        Instant moved = Head.movedAt(sql).orElse(Instant.MIN);
        if (later(dueToMove, moved).isBefore(limit)) {
            troubles.add(new Trouble(
                    Duty.MOVE, "Events are due, and no node has moved any to the log", later(dueToMove, moved), null));
        }
        neglected.forEach((duty, lanes) -> {
            String what = switch (duty) {
                case APPLY -> "Events are due, and no node is applying them, in ";
                case RECEIVE -> "No node is receiving for ";
                case LANES -> "Retention waits for lanes that no application has. Deploy what is missing, or remove ";
                default -> "Events are due, and no node is sending them, in ";
            };
            String names = lanes.keySet().stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
            troubles.add(new Trouble(
                    duty,
                    what + names + (lanes.size() > MAX_NAMED ? " and " + (lanes.size() - MAX_NAMED) + " more" : ""),
                    Collections.min(lanes.values()),
                    null));
        });
        if (!tenants.isLimited()) {
            troubles.addAll(sql.list(RESENDS, Overdue::resend, limit));
        }
        return troubles;
    }

    private static Trouble resend(ResultSet row) throws SQLException {
        String reason = requireNonNullElse(row.getString("error"), "No node is working on it");
        return new Trouble(
                Duty.RESEND,
                "Resend %s of %s: %s".formatted(row.getLong("id"), row.getString("topic"), reason),
                Sql.instant(row, "since"),
                null);
    }

    private static Instant earlier(Instant one, Instant other) {
        return one.isBefore(other) ? one : other;
    }

    private static Instant later(Instant one, Instant other) {
        return one.isBefore(other) ? other : one;
    }
}
