package org.eeoutbox.operations;

import jakarta.ejb.SessionContext;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** Whom the container has logged in, and whose events they may see. */
record Caller(String name, Tenants tenants) {
    private static final int MAX_REASON_LENGTH = 2000;

    static Caller of(SessionContext context, TenantLimits limits) {
        String name = context.getCallerPrincipal().getName();
        return new Caller(name, limits.of(name));
    }

    Caller ofAllTenants() {
        if (tenants.isLimited()) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "This concerns all tenants, and you are limited to some");
        }
        return this;
    }

    Actor acting(@Nullable String reason) {
        if (reason == null || reason.isBlank()) {
            return new Actor(name, tenants, null);
        }
        Text.check("reason", reason, MAX_REASON_LENGTH);
        return new Actor(name, tenants, reason.strip());
    }

    Actor explaining(@Nullable String reason) {
        if (reason == null || reason.isBlank()) {
            throw new OutboxException("This action needs a reason, for the audit trail");
        }
        return acting(reason);
    }
}
