package org.eeoutbox.operations;

import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.erasure.Erasures;
import org.eeoutbox.internal.status.Sampler;
import org.eeoutbox.status.Erasable;
import org.eeoutbox.status.ErasureTarget;
import org.eeoutbox.status.Step;
import org.jspecify.annotations.Nullable;

/**
 * Removes the payload, headers, key and error text of events, for good. An event that was not sent yet never will be. It commits
 * by itself, whatever the caller's transaction does.
 */
@Stateless(name = "OutboxErasure")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
@RolesAllowed(Role.ERASE)
public class Erasure {
    @Inject
    private TenantLimits limits;

    @Inject
    private Erasures erasures;

    @Inject
    private Sampler sampler;

    @Resource
    private SessionContext context;

    public Erasable count(ErasureTarget target) {
        return erasures.count(target, Caller.of(context, limits).tenants());
    }

    /** Returns the number of events. If it is cut short, call it again. */
    public long erase(ErasureTarget target, @Nullable String reason) {
        return Step.all(after -> step(target, after, reason));
    }

    /** Erases the next thousand. Start after 0, and go on after {@link Step#next}. */
    public Step step(ErasureTarget target, long after, @Nullable String reason) {
        Actor actor = Caller.of(context, limits).explaining(reason);
        sampler.changed();
        return erasures.step(target, after, actor);
    }
}
