package org.eeoutbox.internal.web.oidc;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.OidcSettings;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Tenants;

/** Who a token says that a caller is. The roles have the container's names. */
record Identity(String name, Set<String> roles, Tenants tenants) {
    private static final String ALL_TENANTS = "*";

    /** Each claim is taken from the first token that has it. */
    static Identity of(OidcSettings settings, List<Map<String, Object>> tokens) {
        String name = Stream.of(settings.nameClaim(), "sub")
                .flatMap(claim -> values(claim, tokens).stream())
                .filter(value -> !value.isBlank())
                .findFirst()
                .orElse("(no name)");
        List<String> claimed = values(settings.rolesClaim(), tokens);
        Set<String> roles = Stream.of(Role.values())
                .filter(role -> claimed.contains(role.containerName())
                        || claimed.contains(settings.groups().getOrDefault(role, role.containerName())))
                .map(Role::containerName)
                .collect(Collectors.toUnmodifiableSet());
        List<String> tenants =
                settings.tenantsClaim() == null ? List.of(ALL_TENANTS) : values(settings.tenantsClaim(), tokens);
        // A claim that is missing must not open everything.
        return new Identity(
                Text.line(name, EventRules.MAX_NAME_LENGTH),
                tenants.isEmpty() ? Set.of() : roles,
                tenants.contains(ALL_TENANTS) ? Tenants.ALL : new Tenants(Set.copyOf(tenants)));
    }

    private static List<String> values(String claim, List<Map<String, Object>> tokens) {
        return tokens.stream()
                .flatMap(token -> find(claim, token))
                .limit(1)
                .flatMap(found -> found instanceof Collection<?> several ? several.stream() : Stream.of(found))
                .filter(value -> value instanceof String || value instanceof Long || value instanceof Integer)
                .map(Object::toString)
                .toList();
    }

    /** A dot leads into an object, or is part of a name, as in a URL. */
    private static Stream<Object> find(String path, Map<?, ?> claims) {
        return claims.entrySet().stream().flatMap(claim -> {
            String name = claim.getKey().toString();
            if (claim.getValue() instanceof Map<?, ?> nested && path.startsWith(name + ".")) {
                return find(path.substring(name.length() + 1), nested);
            }
            return path.equals(name) ? Stream.<Object>ofNullable(claim.getValue()) : Stream.empty();
        });
    }
}
