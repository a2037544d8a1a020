package org.eeoutbox.internal.search;

import static java.util.Objects.requireNonNullElse;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.config.LaneName;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.jdbc.Sql;
import org.eeoutbox.internal.jdbc.Where;
import org.eeoutbox.internal.log.EventRows;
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
    private static final String OF_KEY = "topic = ? AND event_key = ?";

    private final Database database;

    private interface Reader<T> {
        /** Returns nothing if a pending row has been moved since it was found. */
        Optional<T> read(Sql sql, EventSearch.Found found, Optional<Fates.Fate> chosen) throws SQLException;
    }

    public EventDetails(Database database) {
        this.database = database;
    }

    public Optional<EventDetail> detail(UUID id, @Nullable Endpoint at, Tenants tenants) {
        return read(id, at, tenants, (sql, found, chosen) -> {
            List<Delivery> deliveries = deliveries(sql, found, tenants);
            Optional<Delivery> shown =
                    chosen.map(fate -> deliveries.get(found.fates().indexOf(fate)));
            List<EventDetail.Attempt> attempts = sql.list(
                    "SELECT * FROM outbox_attempt WHERE log_position = ? ORDER BY id DESC LIMIT ?",
                    row -> attempt(row, found),
                    found.place(),
                    MAX_ENTRIES);
            List<LaneName> discardedOn = found.fates().stream()
                    .filter(fate -> fate.stored().state() == State.DISCARDED)
                    .flatMap(fate -> Stream.ofNullable(fate.lane()))
                    .toList();
            List<AuditEntry> audit = AuditTrail.of(sql, found.event(), discardedOn, MAX_ENTRIES);
            String receiver = new LaneName("", requireNonNullElse(found.origin(), ""))
                    .endpoint()
                    .map(Endpoint::name)
                    .orElse(null);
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
        Function<EventSearch.Found, Optional<Fates.Fate>> choice = found -> Fates.foremost(found.fates().stream()
                .filter(fate -> at == null || fate.endpoint().equals(at))
                .toList());
        return database.report(sql -> {
            Optional<T> result = Optional.empty();
            for (int tries = 0; tries < 2 && result.isEmpty(); tries++) {
                Optional<EventSearch.Found> found = new EventSearch(database)
                                .find(sql, new Sought(id, Set.of(), null), null, new Paging(null, MAX_ENTRIES), tenants)
                                .stream()
                                .min(Comparator.comparing((EventSearch.Found one) -> choice.apply(one)
                                                .filter(fate -> fate.stored().state() == State.PARKED)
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
            Sql sql, EventSearch.Found found, Optional<Fates.Fate> chosen, String columns, Sql.Mapper<T> mapper)
            throws SQLException {
        if (found.place() < 0) {
            return sql.first("SELECT " + columns + " FROM outbox_pending WHERE seq = ?", mapper, -found.place());
        }
        String latest =
                " FROM outbox_log WHERE event_id = ? AND (log_position = ? OR (replaces = ? AND COALESCE(origin, '') = ?)) ORDER BY log_position DESC LIMIT 1";
        return sql.first(
                "SELECT " + columns + latest,
                mapper,
                found.event().id(),
                found.place(),
                found.place(),
                chosen.map(Fates.Fate::lane).map(LaneName::target).orElse(""));
    }

    private static EventDetail.Attempt attempt(ResultSet row, EventSearch.Found found) throws SQLException {
        var lane = new LaneName(found.event().topic(), row.getString("target"));
        Optional<Endpoint> at = found.fates().stream()
                .filter(fate -> lane.equals(fate.lane()))
                .map(Fates.Fate::endpoint)
                .findAny()
                .or(lane::endpoint);
        return new EventDetail.Attempt(
                Sql.instant(row, "attempted_at"),
                at.map(it -> it.as(Endpoint.Kind.DESTINATION)).orElse(null),
                at.map(it -> it.as(Endpoint.Kind.CONSUMER)).orElse(null),
                row.getString("node"),
                row.getString("error"),
                row.getString("stack_trace"));
    }

    private static List<Delivery> deliveries(Sql sql, EventSearch.Found found, Tenants tenants) throws SQLException {
        var deliveries = new ArrayList<Delivery>();
        for (Fates.Fate fate : found.fates()) {
            Fates.Stored is = fate.stored();
            String key = found.event().key();
            LaneName lane = fate.lane();
            UUID behind = null;
            long held = 0;
            if (key != null && lane != null && is.content() != null) {
                Where first = new Where(OF_KEY + " AND state <> 'HELD'", lane.key(), key).within(tenants, "tenant");
                behind = is.state() == State.HELD
                        ? sql.first("SELECT event_id FROM outbox_held WHERE " + first, Sql::id, first.values())
                                .orElse(null)
                        : null;
                Where later = new Where(
                                OF_KEY + " AND log_position > ? AND state = 'HELD'", lane.key(), key, found.place())
                        .within(tenants, "tenant");
                held = sql.number("SELECT COUNT(*) FROM outbox_held WHERE " + later, later.values());
            }
            // An erasure ends whatever had not happened by then.
            boolean erased = found.event().state() == State.ERASED
                    && is.state() != State.APPLIED
                    && (is.resolvedAt() == null
                            || !is.resolvedAt().isBefore(found.event().resolvedAt()));
            deliveries.add(new Delivery(
                    fate.endpoint().as(Endpoint.Kind.DESTINATION),
                    fate.endpoint().as(Endpoint.Kind.CONSUMER),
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
