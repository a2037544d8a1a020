package org.eeoutbox.internal.audit;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.Tenants;

/** What operators have done. Lists are newest first. */
public final class AuditTrail {
    private static final String ADD = """
            INSERT INTO outbox_audit (acted_at, operator, action, reason, topic, tenant, log_position, event_id, events, detail)
            VALUES (CURRENT_TIMESTAMP, ?, ?, ?, ?, ?, ?, ?, ?, ?)""";

    private final Database database;

    public AuditTrail(Database database) {
        this.database = database;
    }

    /** An action on a whole topic has no tenant, so a caller who is limited to tenants does not see it. */
    public Page<AuditEntry> list(AuditEntry.Filter filter, Paging paging, Tenants tenants) {
        Where where = new Where("id < ?", paging.afterOr(Long.MAX_VALUE))
                .ifGiven("LOWER(operator) = LOWER(?)", filter.operator())
                .ifGiven("action = LOWER(?)", filter.action())
                .ifGiven("topic = ?", filter.topic())
                .within(tenants, "tenant");
        return database.report(sql -> paging.of(list(sql, where, paging.limit() + 1), AuditEntry::id));
    }

    /** Records an action, in the transaction that carries it out. */
    public static void add(Sql sql, Actor actor, String action, Subject subject) throws SQLException {
        add(sql, actor, action, List.of(subject));
    }

    public static void add(Sql sql, Actor actor, String action, List<Subject> subjects) throws SQLException {
        sql.batch(
                ADD,
                subjects,
                it -> Arrays.asList(
                        actor.operator(),
                        action,
                        actor.reason(),
                        it.topic(),
                        it.tenant(),
                        it.position(),
                        it.eventId(),
                        it.events(),
                        it.detail()));
    }

    /** Returns the actions on one event, and the discards of waiting events that took it along on these lanes. */
    public static List<AuditEntry> of(Sql sql, long position, List<LaneName> discardedOn, int limit)
            throws SQLException {
        var entries =
                new ArrayList<>(list(sql, new Where("log_position = ? AND event_id IS NOT NULL", position), limit));
        String passedAt = "(SELECT MIN(m.log_position) FROM outbox_passed m WHERE m.topic = ? AND m.log_position >= ?)";
        for (LaneName lane : discardedOn) {
            var discard = new Where(
                    "event_id IS NULL AND COALESCE(detail, '') = ? AND log_position = " + passedAt,
                    lane.endpoint().map(Endpoint::toString).orElse(""),
                    lane.key(),
                    position);
            // The count is left out, since it covers other tenants' events.
            list(sql, discard, 1)
                    .forEach(all -> entries.add(new AuditEntry(
                            all.id(),
                            all.at(),
                            all.operator(),
                            all.action(),
                            all.topic(),
                            null,
                            null,
                            all.detail(),
                            all.reason())));
        }
        entries.sort(Comparator.comparingLong(AuditEntry::id).reversed());
        return entries;
    }

    private static List<AuditEntry> list(Sql sql, Where where, int limit) throws SQLException {
        return sql.list(
                "SELECT * FROM outbox_audit WHERE " + where + " ORDER BY id DESC LIMIT ?",
                row -> new AuditEntry(
                        row.getLong("id"),
                        Sql.instant(row, "acted_at"),
                        row.getString("operator"),
                        row.getString("action"),
                        row.getString("topic"),
                        row.getObject("event_id") == null ? null : Sql.id(row),
                        row.getObject("events", Long.class),
                        row.getString("detail"),
                        row.getString("reason")),
                where.values(limit));
    }
}
