package org.eeoutbox.internal.web.oidc;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.OidcSettings;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.rules.Text;
import org.eeoutbox.status.Tenants;

/** Who a token says that a caller is. The roles have the container's names. */
record Identity(String name, Set<String> roles, Tenants tenants) {
    private static final String ALL_TENANTS = "*";
    private static final Tenants NO_TENANT = new Tenants(Set.of());

    /** Each claim is taken from the first token that has it. A caller without a tenant gets no role. */
    static Identity of(Settings all, List<Map<String, Object>> tokens) {
        OidcSettings settings = requireNonNull(all.oidc());
        List<String> names = names(settings.nameClaim(), tokens);
        List<String> subjects = names("sub", tokens);
        List<String> logins = Stream.concat(names.stream(), subjects.stream()).toList();
        List<String> claimed = values(settings.rolesClaim(), tokens);
        Set<String> roles = Stream.of(Role.values())
                .filter(role -> claimed.contains(role.containerName())
                        || claimed.contains(settings.groups().getOrDefault(role, role.containerName())))
                .map(Role::containerName)
                .collect(Collectors.toUnmodifiableSet());
        Tenants tenants = names.isEmpty() && mayMissALimit(all, subjects)
                ? NO_TENANT
                : narrowed(claimedTenants(settings, tokens), all, logins);
        return new Identity(
                Text.line(logins.isEmpty() ? "(no name)" : logins.get(0), EventRules.MAX_NAME_LENGTH),
                tenants.equals(NO_TENANT) ? Set.of() : roles,
                tenants);
    }

    /** Those of every token, since a limit in the settings may be under any of them. */
    private static List<String> names(String claim, List<Map<String, Object>> tokens) {
        return tokens.stream()
                .flatMap(token -> values(claim, List.of(token)).stream())
                .filter(value -> !value.isBlank())
                .toList();
    }

    /** A caller without a name could be any of the limited users, unless the settings know its subject. */
    private static boolean mayMissALimit(Settings settings, List<String> subjects) {
        return settings.users().values().stream().anyMatch(user -> user.tenants() != null)
                && subjects.stream().allMatch(subject -> settings.user(subject).isEmpty());
    }

    /** A claim that is missing gives no tenant, since it must not open everything. */
    private static Tenants claimedTenants(OidcSettings settings, List<Map<String, Object>> tokens) {
        List<String> tenants =
                settings.tenantsClaim() == null ? List.of(ALL_TENANTS) : values(settings.tenantsClaim(), tokens);
        return tenants.contains(ALL_TENANTS) ? Tenants.ALL : new Tenants(Set.copyOf(tenants));
    }

    private static Tenants narrowed(Tenants claimed, Settings settings, List<String> logins) {
        return Stream.concat(
                        Stream.ofNullable(claimed.only()),
                        logins.stream().flatMap(login -> settings.tenantsOf(login).stream()))
                .reduce((some, others) ->
                        some.stream().filter(others::contains).collect(Collectors.toUnmodifiableSet()))
                .map(Tenants::new)
                .orElse(Tenants.ALL);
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
