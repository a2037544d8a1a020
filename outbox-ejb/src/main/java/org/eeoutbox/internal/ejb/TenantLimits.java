package org.eeoutbox.internal.ejb;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import java.util.Set;
import java.util.stream.Collectors;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.status.Tenants;

/** The tenants to which a caller is limited: by the settings, and by the claims of the request's token. */
@ApplicationScoped
public class TenantLimits {
    @Inject
    private Settings settings;

    @Inject
    private Claimed claimed;

    @RequestScoped
    public static class Claimed {
        private Tenants tenants = Tenants.ALL;

        public Tenants tenants() {
            return tenants;
        }

        public void limitTo(Tenants only) {
            tenants = only;
        }
    }

    public Tenants of(String login) {
        Set<String> configured = settings.tenantsOf(login).orElse(null);
        Set<String> byClaim = settings.oidc() == null ? null : claimed.tenants().only();
        if (configured == null || byClaim == null) {
            return new Tenants(configured == null ? byClaim : configured);
        }
        return new Tenants(configured.stream().filter(byClaim::contains).collect(Collectors.toUnmodifiableSet()));
    }
}
