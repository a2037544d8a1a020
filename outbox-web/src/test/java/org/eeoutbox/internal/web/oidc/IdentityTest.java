package org.eeoutbox.internal.web.oidc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.internal.config.OidcSettings;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.status.Tenants;
import org.junit.jupiter.api.Test;

class IdentityTest {
    private static Identity of(String rolesClaim, Map<String, Object> access, Map<String, Object> id) {
        var settings = new OidcSettings(
                "https://login",
                "c",
                "s",
                "c",
                "openid",
                null,
                "preferred_username",
                rolesClaim,
                "tenants",
                Map.of(Role.OPERATOR, "/oncall"));
        return Identity.of(settings, List.of(access, id));
    }

    @Test
    void aClaimMayBeNestedOrNamedByAUrlAndHaveOneValueOrSeveral() {
        assertThat(of(
                        "resource_access.my.client.roles",
                        Map.of(
                                "resource_access",
                                Map.of("my.client", Map.of("roles", List.of("outbox-reader", "/oncall", "reader")))),
                        Map.of("sub", "7", "tenants", 42L)))
                .isEqualTo(new Identity("7", Set.of(Role.READ, Role.OPERATE), new Tenants(Set.of("42"))));
        assertThat(of(
                        "https://example.com/roles",
                        Map.of(),
                        Map.of(
                                "https://example.com/roles",
                                "outbox-viewer",
                                "preferred_username",
                                "a\nb",
                                "tenants",
                                List.of("*"))))
                .isEqualTo(new Identity("a b", Set.of(Role.VIEW), Tenants.ALL));
    }

    @Test
    void aTokenWithoutTenantsGivesNoRole() {
        assertThat(of("roles", Map.of("roles", "outbox-viewer", "tenants", List.of()), Map.of("tenants", "*"))
                        .roles())
                .isEmpty();
    }
}
