package org.eeoutbox.operations;

import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongConsumer;
import org.eeoutbox.internal.audit.AuditTrail;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.control.LaneActions;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.jdbc.Database;
import org.eeoutbox.internal.log.Log;
import org.eeoutbox.internal.parking.ParkedEvents;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.internal.search.EventDetails;
import org.eeoutbox.internal.search.EventSearch;
import org.eeoutbox.internal.status.Statistics;
import org.eeoutbox.internal.status.StatusReporter;
import org.eeoutbox.status.AuditEntry;
import org.eeoutbox.status.Causes;
import org.eeoutbox.status.Content;
import org.eeoutbox.status.Endpoint;
import org.eeoutbox.status.EventDetail;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.History;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ParkedEvent;
import org.eeoutbox.status.ParkedFilter;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Scope;
import org.eeoutbox.status.Status;
import org.eeoutbox.status.Tenants;
import org.eeoutbox.status.Traffic;
import org.eeoutbox.status.Waiting;
import org.jspecify.annotations.Nullable;

/** What an operator can see. For a caller who is limited to tenants, every list and count covers only those. */
@Stateless(name = "OutboxInspection")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
@RolesAllowed({Role.VIEW, Role.READ, Role.OPERATE, Role.EDIT, Role.ERASE})
public class Inspection {
    @Inject
    private TenantLimits limits;

    @Inject
    private StatusReporter reporter;

    @Inject
    private Statistics statistics;

    @Inject
    private LaneActions lanes;

    @Inject
    private ParkedEvents parked;

    @Inject
    private EventSearch search;

    @Inject
    private EventDetails details;

    @Inject
    private Log log;

    @Inject
    private AuditTrail audit;

    @Inject
    private Database database;

    @Resource
    private SessionContext context;

    public Tenants tenants() {
        return caller().tenants();
    }

    public Status status() {
        return reporter.status(tenants());
    }

    /** The charts' figures, up to a status that has just been read. */
    public Traffic traffic(Traffic.Range range, Status now) {
        caller().ofAllTenants();
        return statistics.traffic(range, now);
    }

    /** What {@link Operations#discardWaiting} would give up now. */
    public Waiting waiting(String topic) {
        return waiting(topic, null);
    }

    public Waiting waiting(String topic, @Nullable Endpoint at) {
        caller().ofAllTenants();
        EventRules.checkTopic(topic);
        return lanes.waiting(topic, at);
    }

    public Page<ParkedEvent> parked(ParkedFilter filter, Paging paging) {
        return parked.list(filter, paging, tenants());
    }

    public Causes causes(ParkedFilter filter) {
        return parked.causes(filter, tenants());
    }

    /** The same in a third of the time, since the events behind them are not counted, and are given as 0. */
    public Causes causesWithoutHeld(ParkedFilter filter) {
        return parked.causes(filter, tenants(), false);
    }

    /**
     * Finds events in any state by key or id, newest first. If nothing matches the text as it is, it is read as it may have been
     * pasted: with quotes, in another case, within a link, or as the first eight or more digits of a UUID.
     */
    public Page<EventSummary> search(String idOrKey, @Nullable String topic, Paging paging) {
        Text.check("id or key", idOrKey, 4 * EventRules.MAX_NAME_LENGTH);
        return search.search(idOrKey, topic, paging, tenants());
    }

    public EventDetail event(UUID id) {
        return event(id, null);
    }

    /** With the content's facts as they are for one destination or consumer, since a correction is for one only. */
    public EventDetail event(UUID id, @Nullable Endpoint at) {
        return details.detail(id, at, tenants()).orElseThrow(() -> missing(id));
    }

    private Refusal missing(UUID id) {
        var cancels = new AuditEntry.Filter(null, "cancel", null, null, id, null, null);
        return audit.list(cancels, List.of(), new Paging(null, 1), tenants()).items().stream()
                .filter(entry -> entry.detail() == null)
                .findAny()
                .map(entry -> new Refusal(
                        Refusal.Kind.NOT_FOUND,
                        "The scheduled event %s was cancelled by %s at %s"
                                .formatted(id, entry.operator(), entry.at().truncatedTo(ChronoUnit.SECONDS))))
                .orElse(Refusal.notFound(id));
    }

    @RolesAllowed(Role.READ)
    public Content content(UUID id) {
        return content(id, null, bytes -> {});
    }

    /** As {@link #content(UUID)}, but for one lane, and it first has the caller make room for that many bytes. */
    @RolesAllowed(Role.READ)
    public Content content(UUID id, @Nullable Endpoint at, LongConsumer makeRoom) {
        makeRoom.accept(event(id, at).size());
        return details.content(id, at, tenants()).orElseThrow(() -> Refusal.notFound(id));
    }

    /** What the caller may read on the feed. */
    @RolesAllowed(Role.READ)
    public Scope readable() {
        return new Scope(null, null, tenants().only());
    }

    public History history() {
        caller().ofAllTenants();
        return log.extent();
    }

    /** The database's time. */
    public Instant time() {
        return database.time();
    }

    public Page<AuditEntry> audit(AuditEntry.Filter filter, Paging paging) {
        List<AuditEntry> ofEvent = Optional.ofNullable(filter.eventId())
                .flatMap(id -> details.detail(id, null, tenants()))
                .map(EventDetail::audit)
                .orElse(List.of());
        return audit.list(filter, ofEvent, paging, tenants());
    }

    private Caller caller() {
        return Caller.of(context, limits);
    }
}
