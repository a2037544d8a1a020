package org.eeoutbox.operations;

import jakarta.ejb.SessionContext;
import org.eeoutbox.OutboxException;
import org.eeoutbox.internal.audit.Actor;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Refusal;
import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** Whom the container has logged in, and whose events the settings allow them. */
record Caller(String name, Tenants tenants) {
    private static final int MAX_REASON_LENGTH = 2000;

    static Caller of(SessionContext context, Settings settings) {
        String name = context.getCallerPrincipal().getName();
        return new Caller(name, new Tenants(settings.tenantsOf(name).orElse(null)));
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
