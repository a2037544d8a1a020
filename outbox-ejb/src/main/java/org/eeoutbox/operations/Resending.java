package org.eeoutbox.operations;

import jakarta.annotation.Resource;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import org.eeoutbox.internal.assembly.Scheduler;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.Route;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.resend.Resends;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.status.LogRange;
import org.eeoutbox.status.Page;
import org.eeoutbox.status.Paging;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Resend;
import org.eeoutbox.status.Resendable;
import org.jspecify.annotations.Nullable;

/** Sends a range of a topic again. It concerns all tenants. */
@Stateless(name = "OutboxResending")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
@RolesAllowed({Role.VIEW, Role.READ, Role.OPERATE, Role.EDIT, Role.ERASE})
public class Resending {
    @Inject
    private TenantLimits limits;

    @Inject
    private Resends resends;

    @Inject
    private Scheduler scheduler;

    @Resource
    private SessionContext context;

    /** The positions that {@link #start} would cover now. */
    public LogRange resolve(String topic, LogRange range) {
        Resendable counted = count(topic, range);
        return new LogRange(new LogRange.Position(counted.from()), new LogRange.Position(counted.to()));
    }

    /** The same, with the number of events. Like {@link #start}, it refuses a range that has none to send. */
    public Resendable count(String topic, LogRange range) {
        caller();
        EventRules.checkTopic(topic);
        return resends.count(topic, range);
    }

    /**
     * Has the relay send the range in the background, through the topic's transport and converter. The caller must also be a reader.
     *
     * @param destination {@code queue:name} or {@code topic:name}; a bare name is a queue's
     */
    @RolesAllowed(Role.OPERATE)
    public Resend start(String topic, LogRange range, String destination, @Nullable String reason) {
        Actor actor = caller().acting(reason);
        if (!context.isCallerInRole(Role.READ)) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN, "A resend hands payloads to any queue, so it also needs the role reader");
        }
        Route to = Route.typed(destination);
        Resend resend = resends.start(topic, resolve(topic, range), to, actor);
        scheduler.wakeResends();
        return resend;
    }

    /** Stops it after the batch in flight. */
    @RolesAllowed(Role.OPERATE)
    public void cancel(long id, @Nullable String reason) {
        resends.cancel(id, caller().acting(reason));
    }

    public Resend get(long id) {
        caller();
        return resends.get(id);
    }

    /** Newest first. */
    public Page<Resend> list(Paging paging) {
        caller();
        return resends.list(paging);
    }

    private Caller caller() {
        return Caller.of(context, limits).ofAllTenants();
    }
}
