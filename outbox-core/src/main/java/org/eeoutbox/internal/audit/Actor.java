package org.eeoutbox.internal.audit;

import org.eeoutbox.status.Tenants;
import org.jspecify.annotations.Nullable;

/** Who acts, on whose events, and why. */
public record Actor(
        String operator, Tenants tenants, @Nullable String reason) {}
