package org.eeoutbox.operations;

import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.UUID;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.scheduled.ScheduledEvents;
import org.eeoutbox.status.EventSummary;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.ScheduledFilter;
import org.jspecify.annotations.Nullable;

/** The events that are not due yet. Each action commits by itself, and returns how many of the events were still scheduled. */
@Stateless(name = "OutboxScheduling")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
@RolesAllowed(Role.OPERATE)
public class Scheduling {
    @Inject
    private TenantLimits limits;

    @Inject
    private ScheduledEvents events;

    @Resource
    private SessionContext context;

    /** Those that are due soonest come first. */
    @RolesAllowed({Role.VIEW, Role.READ, Role.OPERATE, Role.EDIT, Role.ERASE})
    public Page<EventSummary> list(ScheduledFilter filter, Paging paging) {
        return events.list(filter, paging, Caller.of(context, limits).tenants());
    }

    /** They never enter the log. Only the audit trail keeps their ids. */
    public int cancel(List<UUID> ids, @Nullable String reason) {
        return events.cancel(ids, Caller.of(context, limits).explaining(reason));
    }

    /** Has them fall due now. */
    public int sendNow(List<UUID> ids, @Nullable String reason) {
        return events.sendNow(ids, Caller.of(context, limits).acting(reason));
    }
}
