package org.eeoutbox.internal.status;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.internal.rules.Text;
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
    private final Map<String, Instant> unsent = new TreeMap<>();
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

    /** Comes after the events. A lane that is stalled or paused already says why it waits. */
    TopicStatus noteLane(TopicStatus topic, ResultSet lane) throws SQLException {
        Instant due = dueToSend.get(topic.topic());
        if (due != null && !topic.paused() && topic.stall() == null) {
            Instant since = later(due, requireNonNullElse(Sql.instantOrNull(lane, "turned_at"), due));
            if (since.isBefore(limit)) {
                unsent.put(topic.topic(), since);
            }
        }
        return topic;
    }

    List<Trouble> troubles(Sql sql, Tenants tenants) throws SQLException {
        var troubles = new ArrayList<Trouble>();
        Instant moved = Head.movedAt(sql).orElse(Instant.MIN);
        if (later(dueToMove, moved).isBefore(limit)) {
            troubles.add(new Trouble(
                    Duty.MOVE, "Events are due, and no node has moved any to the log", later(dueToMove, moved), null));
        }
        if (!unsent.isEmpty()) {
            String names =
                    unsent.keySet().stream().limit(MAX_NAMED).map(Text::quote).collect(Collectors.joining(", "));
            troubles.add(new Trouble(
                    Duty.SEND,
                    "Events are due, and no node is sending them, in " + names
                            + (unsent.size() > MAX_NAMED ? " and " + (unsent.size() - MAX_NAMED) + " more" : ""),
                    Collections.min(unsent.values()),
                    null));
        }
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
