package org.eeoutbox.internal.scheduled;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.audit.Subject;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.log.Head;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ScheduledFilter;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;

/** Lists the events that are not due yet, and cancels them or has them fall due. Each change commits together with its audit rows. */
public final class ScheduledEvents {
    private static final String NOT_DUE = "wait_until > CURRENT_TIMESTAMP";

    private final Database database;

    private record Row(long seq, EventSummary event) {}

    private interface Change {
        void apply(Sql sql, List<Long> seqs) throws SQLException;
    }

    public ScheduledEvents(Database database) {
        this.database = database;
    }

    /** Those that are due soonest come first. */
    public Page<EventSummary> list(ScheduledFilter filter, Paging paging, Tenants tenants) {
        Where where = matching(filter, tenants);
        if (paging.after() != null) {
            Instant due = dueOf(paging);
            where.and("wait_until >= ? AND (wait_until > ? OR seq > ?)", due, due, paging.afterOr(0));
        }
        Page<Row> page = paging.of(
                database.report(sql -> find(sql, where, " ORDER BY wait_until, seq LIMIT " + (paging.limit() + 1))),
                Row::seq,
                row -> String.valueOf(row.event().dueAt()));
        return new Page<>(page.items().stream().map(Row::event).toList(), page.next());
    }

    private static Instant dueOf(Paging paging) {
        try {
            return Instant.parse(paging.tie());
        } catch (DateTimeParseException e) {
            throw new OutboxException("The cursor is not the \"next\" of an earlier page of this list", e);
        }
    }

    /** Deletes those that are still scheduled, and returns their number. */
    public int cancel(List<UUID> ids, Actor actor) {
        return change(ids, "cancel", actor, database.dialect()::deletePending);
    }

    /** They fall due now, and so follow what has been published until now. */
    public int sendNow(List<UUID> ids, Actor actor) {
        String update = "UPDATE outbox_pending SET due_at = NULL, due_epoch_ms = ? WHERE seq = ANY (?)";
        return change(
                ids, "send", actor, (sql, seqs) -> sql.update(update, sql.time().toEpochMilli(), Sql.longs(seqs)));
    }

    private int change(List<UUID> ids, String action, Actor actor, Change change) {
        // They are looked for before the move is held up.
        List<Row> seen = database.report(sql -> find(sql, matching(ScheduledFilter.ofIds(ids), actor.tenants()), ""));
        return seen.isEmpty()
                ? 0
                : database.transaction(sql -> {
                    Head.lock(sql);
                    // Waiting for one that the application is cancelling would hold up the move.
                    List<Long> locked = database.dialect()
                            .lockPending(sql, seen.stream().map(Row::seq).toList());
                    List<Row> still = find(sql, new Where(NOT_DUE).and("seq = ANY (?)", Sql.longs(locked)), "");
                    change.apply(sql, still.stream().map(Row::seq).toList());
                    AuditTrail.add(
                            sql,
                            actor,
                            action,
                            still.stream()
                                    .map(Row::event)
                                    .map(event -> Subject.event(event.topic(), event.tenant(), null, event.id()))
                                    .toList());
                    return still.size();
                });
    }

    private static Where matching(ScheduledFilter filter, Tenants tenants) {
        List<UUID> ids = filter.ids();
        return new Where(NOT_DUE)
                .ifGiven("topic = ?", filter.topic())
                .ifGiven("event_type = ?", filter.type())
                .ifGiven("event_key = ?", filter.key())
                .ifGiven("tenant = ?", filter.tenant())
                .ifGiven("CAST(event_id AS UUID) = ANY (?)", ids == null ? null : Sql.ids(ids))
                .within(tenants, "tenant");
    }

    private static List<Row> find(Sql sql, Where where, String ending) throws SQLException {
        return sql.list(
                "SELECT seq, CAST(event_id AS UUID) AS event_id, topic, event_type, event_key, tenant, created_at, wait_until FROM outbox_pending WHERE "
                        + where + ending,
                ScheduledEvents::row,
                where.values());
    }

    private static Row row(ResultSet row) throws SQLException {
        return new Row(
                row.getLong("seq"),
                new EventSummary(
                        Sql.id(row),
                        null,
                        row.getString("topic"),
                        row.getString("event_type"),
                        row.getString("event_key"),
                        row.getString("tenant"),
                        State.SCHEDULED,
                        Sql.instant(row, "created_at"),
                        Sql.instant(row, "wait_until"),
                        null));
    }
}
