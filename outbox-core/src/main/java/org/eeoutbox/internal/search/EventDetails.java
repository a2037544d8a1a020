package org.eeoutbox.internal.search;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.lane.Corrections;
import org.eeoutbox.internal.lane.Entries;
import org.eeoutbox.internal.lane.Lane;
import org.eeoutbox.internal.lane.LaneHistory;
import org.eeoutbox.internal.log.EventRows;
import org.eeoutbox.internal.log.Origins;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.Delivery;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.State;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/**
 * Reads one event. Of several with one id, it is the one that an action by that id would change.
 *
 * <p>A correction is for one lane, so the content is that of the lane which is asked for, or else of the one that most
 * needs attention.
 */
public final class EventDetails {
    private static final int MAX_ENTRIES = 100;
    private static final String FACTS = "source, payload_version, traceparent, content_type, size_bytes";
    private static final String CONTENT = "content_type, headers, payload, payload_bytes";
    private static final String OF_KEY = "lane_id = ? AND event_key = ?";

    private final Database database;

    private interface Reader<T> {
        /** Returns nothing if a pending row has been moved since it was found. */
        Optional<T> read(Sql sql, EventSearch.Found found, Optional<EventStates.At> chosen) throws SQLException;
    }

    public EventDetails(Database database) {
        this.database = database;
    }

    public Optional<EventDetail> detail(UUID id, @Nullable Endpoint at, Tenants tenants) {
        return read(id, at, tenants, (sql, found, chosen) -> {
            List<Delivery> deliveries = deliveries(sql, found, tenants);
            Optional<Delivery> shown =
                    chosen.map(one -> deliveries.get(found.states().indexOf(one)));
            var lanes = new HashMap<Long, Delivery>();
            for (int index = 0; index < deliveries.size(); index++) {
                Lane lane = found.states().get(index).lane();
                if (lane != null) {
                    lanes.put(lane.id(), deliveries.get(index));
                }
            }
            List<EventDetail.Attempt> attempts = sql.list(
                    "SELECT * FROM outbox_attempt WHERE log_position = ? ORDER BY id DESC LIMIT ?",
                    row -> attempt(row, lanes.get(row.getLong("lane_id"))),
                    found.place(),
                    MAX_ENTRIES);
            var discardedOn = new HashMap<>(lanes);
            discardedOn.values().removeIf(one -> one.state() != State.DISCARDED);
            List<AuditEntry> audit = AuditTrail.of(sql, found.event(), discardedOn, MAX_ENTRIES);
            String receiver = Origins.receiver(found.origin());
            return row(
                    sql,
                    found,
                    chosen,
                    FACTS,
                    row -> new EventDetail(
                            found.event(),
                            row.getString(1),
                            row.getString(2),
                            row.getString(3),
                            row.getString(4),
                            row.getInt(5),
                            shown.map(Delivery::behind).orElse(null),
                            shown.map(Delivery::held).orElse(0L),
                            receiver,
                            deliveries,
                            attempts,
                            audit));
        });
    }

    public Optional<Content> content(UUID id, @Nullable Endpoint at, Tenants tenants) {
        return read(
                id,
                at,
                tenants,
                (sql, found, chosen) -> row(
                        sql,
                        found,
                        chosen,
                        CONTENT,
                        row -> new Content(EventRows.payload(row), row.getString("headers"))));
    }

    private <T> Optional<T> read(UUID id, @Nullable Endpoint at, Tenants tenants, Reader<T> reader) {
        Function<EventSearch.Found, Optional<EventStates.At>> choice =
                found -> EventStates.foremost(found.states().stream()
                        .filter(one -> at == null || one.endpoint().equals(at))
                        .toList());
        return database.report(sql -> {
            Optional<T> result = Optional.empty();
            for (int tries = 0; tries < 2 && result.isEmpty(); tries++) {
                Optional<EventSearch.Found> found = new EventSearch(database)
                                .find(
                                        sql,
                                        new SearchTerm(id, Set.of(), null),
                                        null,
                                        new Paging(null, MAX_ENTRIES),
                                        tenants)
                                .stream()
                                .min(Comparator.comparing((EventSearch.Found event) -> choice.apply(event)
                                                .filter(one -> one.state() == State.PARKED)
                                                .isEmpty())
                                        .thenComparingLong(EventSearch.Found::place));
                if (found.isEmpty()) {
                    break;
                }
                result = reader.read(sql, found.get(), choice.apply(found.get()));
            }
            return result;
        });
    }

    /** Reads the pending row, or the log row of the lane's latest correction. */
    private static <T> Optional<T> row(
            Sql sql, EventSearch.Found found, Optional<EventStates.At> chosen, String columns, Sql.Mapper<T> mapper)
            throws SQLException {
        if (found.place() < 0) {
            return sql.first("SELECT " + columns + " FROM outbox_pending WHERE seq = ?", mapper, -found.place());
        }
        long content = chosen.isEmpty() || chosen.get().lane() == null
                ? found.place()
                : Corrections.of(sql, requireNonNull(chosen.get().lane()).id(), found.place(), found.place())
                        .values()
                        .stream()
                        .map(Entries.Slot::content)
                        .findAny()
                        .orElse(found.place());
        return sql.first("SELECT " + columns + " FROM outbox_log WHERE log_position = ?", mapper, content);
    }

    private static EventDetail.Attempt attempt(ResultSet row, @Nullable Delivery at) throws SQLException {
        return new EventDetail.Attempt(
                Sql.instant(row, "attempted_at"),
                at == null ? null : at.destination(),
                at == null ? null : at.consumer(),
                row.getString("node"),
                row.getString("error"),
                row.getString("stack_trace"));
    }

    private static List<Delivery> deliveries(Sql sql, EventSearch.Found found, Tenants tenants) throws SQLException {
        var deliveries = new ArrayList<Delivery>();
        for (EventStates.At one : found.states()) {
            LaneHistory.Standing is = one.standing();
            String key = found.event().key();
            Lane lane = one.lane();
            UUID behind = null;
            long held = 0;
            if (key != null && lane != null && is.hasHeldRow() && is.state() != State.MISSED) {
                Where first = new Where(OF_KEY + " AND state <> 'HELD'", lane.id(), key).within(tenants, "tenant");
                behind = is.state() == State.HELD
                        ? sql.first("SELECT event_id FROM outbox_held WHERE " + first, Sql::id, first.values())
                                .orElse(null)
                        : null;
                Where later = new Where(
                                OF_KEY + " AND log_position > ? AND state = 'HELD'", lane.id(), key, found.place())
                        .within(tenants, "tenant");
                held = sql.number("SELECT COUNT(*) FROM outbox_held WHERE " + later, later.values());
            }
            // An erasure ends whatever had not happened by then.
            boolean erased = found.event().state() == State.ERASED
                    && is.state() != State.APPLIED
                    && (is.resolvedAt() == null
                            || !is.resolvedAt().isBefore(found.event().resolvedAt()));
            deliveries.add(new Delivery(
                    one.endpoint().as(Endpoint.Kind.DESTINATION),
                    one.endpoint().as(Endpoint.Kind.CONSUMER),
                    erased ? State.ERASED : is.state(),
                    is.dueAt(),
                    erased ? found.event().resolvedAt() : is.resolvedAt(),
                    is.error(),
                    behind,
                    held));
        }
        return deliveries;
    }
}
