package org.eeoutbox.internal.web.oidc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.status.Tenants;
import org.junit.jupiter.api.Test;

class IdentityTest {
    private static final String ANN_IS_LIMITED = "user.ann.tenants=acme";

    private static Settings settings(String... more) {
        return Settings.read(
                Stream.concat(
                                Stream.of(
                                        "broker.url=none",
                                        "login=oidc",
                                        "oidc.issuer=https://login",
                                        "oidc.client-id=c",
                                        "oidc.client-secret=s",
                                        "group.operator=/oncall"),
                                Stream.of(more))
                        .map(setting -> setting.split("=", 2))
                        .collect(Collectors.toMap(pair -> "outbox." + pair[0], pair -> pair[1])),
                "app");
    }

    private static Identity of(String rolesClaim, Map<String, Object> access, Map<String, Object> id) {
        return Identity.of(
                settings("oidc.roles-claim=" + rolesClaim, "oidc.tenants-claim=tenants"), List.of(access, id));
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

    @Test
    void aTokenWithoutANameGivesNoRoleWhileItsUserCouldBeALimitedOne() {
        List<Map<String, Object>> token = List.of(Map.of("sub", "auth0|7", "roles", Role.READ, "tenants", "*"));
        assertThat(Identity.of(settings(ANN_IS_LIMITED), token).roles()).isEmpty();
        assertThat(Identity.of(settings(ANN_IS_LIMITED, "oidc.tenants-claim=tenants"), token)
                        .roles())
                .isEmpty();

        var unlimited = new Identity("auth0|7", Set.of(Role.READ), Tenants.ALL);
        assertThat(Identity.of(settings(), token)).isEqualTo(unlimited);
        assertThat(Identity.of(settings(ANN_IS_LIMITED, "user.robot.name=auth0|7"), token))
                .isEqualTo(unlimited);
    }

    @Test
    void aLimitAppliesUnderTheSubjectAndUnderTheNameInEitherToken() {
        List<Map<String, Object>> tokens = List.of(
                Map.of("sub", "auth0|7", "preferred_username", "a.lee", "roles", Role.READ),
                Map.of("sub", "auth0|7", "preferred_username", "ann"));
        var limited = new Identity("a.lee", Set.of(Role.READ), new Tenants(Set.of("acme")));
        assertThat(Identity.of(settings(ANN_IS_LIMITED), tokens)).isEqualTo(limited);
        assertThat(Identity.of(settings("user.x.name=auth0|7", "user.x.tenants=acme"), tokens))
                .isEqualTo(limited);
    }
}
