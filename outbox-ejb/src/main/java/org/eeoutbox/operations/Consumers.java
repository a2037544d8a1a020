package org.eeoutbox.operations;

import static java.util.Objects.requireNonNullElse;

import jakarta.annotation.Resource;
import jakarta.annotation.security.DeclareRoles;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Set;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.status.FeedConsumer;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Scope;
import org.jspecify.annotations.Nullable;

/** The feed's consumers and their tokens. They concern all tenants. */
@Stateless(name = "OutboxConsumers")
@TransactionAttribute(TransactionAttributeType.NOT_SUPPORTED)
@RolesAllowed(Role.OPERATE)
@DeclareRoles(Role.READ)
public class Consumers {
    @Inject
    private TenantLimits limits;

    @Inject
    private Tokens tokens;

    @Resource
    private SessionContext context;

    @RolesAllowed({Role.VIEW, Role.READ, Role.OPERATE, Role.EDIT, Role.ERASE})
    public List<FeedConsumer> list() {
        caller();
        return tokens.list();
    }

    /**
     * Makes a token, and returns it this once. The caller must also be a reader, since a token reads payloads.
     *
     * @param topics null for all, and likewise the tenants
     */
    public String create(
            String name, @Nullable Set<String> topics, @Nullable Set<String> tenants, @Nullable String reason) {
        Caller caller = caller();
        if (!context.isCallerInRole(Role.READ)) {
            throw new Refusal(
                    Refusal.Kind.FORBIDDEN, "A token reads payloads, so making one also needs the role reader");
        }
        requireNonNullElse(topics, Set.<String>of()).forEach(EventRules::checkTopic);
        requireNonNullElse(tenants, Set.<String>of()).forEach(tenant -> EventRules.checkName("tenant", tenant));
        return tokens.create(Tokens.fold(name), new Scope(topics, null, tenants), caller.acting(reason));
    }

    /** The token stops working at once, on all nodes. */
    public void revoke(String name, @Nullable String reason) {
        Actor actor = caller().acting(reason);
        if (!tokens.revoke(Tokens.fold(name), actor)) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, "There is no consumer " + Tokens.fold(name));
        }
    }

    private Caller caller() {
        return Caller.of(context, limits).ofAllTenants();
    }
}
