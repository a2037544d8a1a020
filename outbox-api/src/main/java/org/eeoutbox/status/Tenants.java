package org.eeoutbox.status;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whose events a caller may see and act on.
 *
 * @param only null for everyone's, including events without a tenant
 */
public record Tenants(@Nullable Set<String> only) {
    public static final Tenants ALL = new Tenants(null);

    public boolean isLimited() {
        return only != null;
    }
}
