package org.eeoutbox.internal.status;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.status.Duty;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.TopicStatus;
import org.eeoutbox.status.Trouble;
import org.jspecify.annotations.Nullable;

/** Finds work that is due and that nothing is doing, whatever the cause, and words the troubles that the tables show. */
final class Overdue {
    /** Well above a failover with the default lease. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final int MAX_NAMED = 10;
    private static final String RESENDS = """
            SELECT r.id, l.topic, l.stall_reason, COALESCE(l.stalled_since, l.turned_at, r.started_at) AS since
              FROM outbox_resend r JOIN outbox_lane l ON l.id = r.lane_id
             WHERE r.state = 'RUNNING' AND (l.stalls > 1 OR COALESCE(l.retry_at, l.turned_at, r.started_at) < ?) ORDER BY r.id""";

    private final Instant limit;
    private final Map<Duty, Map<String, Instant>> noted = new EnumMap<>(Duty.class);

    Overdue(Instant now) {
        limit = now.minus(PATIENCE);
    }

    /**
     * Since when a lane or a receiver has had work that no node does. One that is paused already says why it waits, and so
     * does a stalled one for as long as it is being tried.
     */
    Optional<Instant> neglectedSince(
            @Nullable Instant due, boolean paused, TopicStatus.@Nullable Stall stall, @Nullable Instant turnedAt) {
        if (due == null || paused) {
            return Optional.empty();
        }
        Instant since = later(due, turnedAt);
        return later(since, stall == null ? null : stall.nextAttempt()).isBefore(limit)
                ? Optional.of(since)
                : Optional.empty();
    }

    void note(Duty duty, String subject, @Nullable Instant since) {
        noted.computeIfAbsent(duty, any -> new TreeMap<>()).put(subject, requireNonNullElse(since, limit));
    }

    List<Trouble> troubles(Sql sql, Tenants tenants, Instant dueToMove) throws SQLException {
        var troubles = new ArrayList<Trouble>();
        Instant unmoved = later(dueToMove, Head.movedAt(sql).orElse(null));
        if (unmoved.isBefore(limit)) {
            troubles.add(new Trouble(Duty.MOVE, "Events are due, and no node has moved any to the log", unmoved, null));
        }
        noted.forEach((duty, subjects) -> {
            String what = switch (duty) {
                case APPLY -> "Events are due, and no node is applying them, in ";
                case RECEIVE -> "No node is receiving for ";
                case LANES -> "Retention waits for lanes that no application has. Deploy what is missing, or remove ";
                case TYPES -> "Events were passed over while no running node took their type. Rewind or dismiss ";
                default -> "Events are due, and no node is sending them, in ";
            };
            String names = subjects.keySet().stream().limit(MAX_NAMED).collect(Collectors.joining(", "));
            troubles.add(new Trouble(
                    duty,
                    what
                            + names
                            + (subjects.size() > MAX_NAMED ? " and " + (subjects.size() - MAX_NAMED) + " more" : ""),
                    Collections.min(subjects.values()),
                    null));
        });
        if (!tenants.isLimited()) {
            troubles.addAll(sql.list(RESENDS, Overdue::resend, limit));
        }
        return troubles;
    }

    private static Trouble resend(ResultSet row) throws SQLException {
        String reason = requireNonNullElse(row.getString("stall_reason"), "No node is working on it");
        return new Trouble(
                Duty.RESEND,
                "Resend %s of %s: %s".formatted(row.getLong("id"), row.getString("topic"), reason),
                Sql.instant(row, "since"),
                null);
    }

    private static Instant later(Instant one, @Nullable Instant other) {
        return other != null && one.isBefore(other) ? other : one;
    }
}
