package org.eeoutbox.internal.config;

import java.net.URI;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The OpenID Connect provider, and what its claims mean.
 *
 * @param audience what a bearer token must be meant for
 * @param origin the scheme, host and port at which browsers reach the console; null to take them from each request
 * @param tenantsClaim null unless the provider limits users to tenants
 * @param groups for a role, the value of the roles' claim that gives it besides its own name
 */
public record OidcSettings(
        String issuer,
        String clientId,
        String clientSecret,
        String audience,
        String scope,
        @Nullable String origin,
        String nameClaim,
        String rolesClaim,
        @Nullable String tenantsClaim,
        Map<Role, String> groups) {

    /** Null unless it is that login. */
    static @Nullable OidcSettings read(SettingsReader in, Login login) {
        String clientId = in.find("oidc.client-id", Values::name).orElse("");
        var groups = new EnumMap<Role, String>(Role.class);
        // With the container's login, Payara reads these itself; see the console's payara-web.xml.
        for (Role role : Role.values()) {
            in.find("group." + role.name().toLowerCase(Locale.ROOT), Values::name)
                    .ifPresent(group -> groups.put(role, group));
        }
        var settings = new OidcSettings(
                in.find("oidc.issuer", OidcSettings::issuer).orElse(""),
                clientId,
                in.secret("oidc.client-secret").map(String::strip).orElse(""),
                in.find("oidc.audience", Values::name).orElse(clientId),
                in.get(
                        "oidc.scope",
                        "openid profile",
                        value -> Values.name(value).replaceAll("[\\s,]+", " ")),
                in.find("oidc.console-url", value -> origin(url(value))).orElse(null),
                in.get("oidc.name-claim", "preferred_username", Values::name),
                in.get("oidc.roles-claim", "roles", Values::name),
                in.find("oidc.tenants-claim", Values::name).orElse(null),
                Map.copyOf(groups));
        settings.check(in, login);
        return login == Login.OIDC ? settings : null;
    }

    private void check(SettingsReader in, Login login) {
        if (login != Login.OIDC) {
            if (!issuer.isEmpty()) {
                in.refuse("outbox.oidc.issuer is set, and would be ignored; set outbox.login=oidc too");
            }
            return;
        }
        if (issuer.isEmpty() || clientId.isEmpty() || clientSecret.isEmpty()) {
            in.refuse(
                    "outbox.login=oidc needs outbox.oidc.issuer, outbox.oidc.client-id and outbox.oidc.client-secret");
        }
        if (tenantsClaim == null && in.isGiven("oidc.tenants-claim")) {
            // A variable that expanded to nothing must not open everything.
            in.refuse("outbox.oidc.tenants-claim names no claim; name one, or remove it to allow all tenants");
        }
    }

    /** People also paste the address of the provider's metadata. */
    private static String issuer(String value) {
        URI url = url(value);
        if (!url.getScheme().equalsIgnoreCase("https")
                && !url.getHost().matches("(?i)localhost|127(\\.\\d+){3}|\\[::1]")) {
            throw new IllegalArgumentException(
                    "write an https:// URL, since whoever could change its keys on their way could log in as anyone");
        }
        return origin(url) + url.getRawPath().replaceFirst("(/\\.well-known/openid-configuration)?/*$", "");
    }

    private static URI url(String value) {
        URI url = value.matches("(?i)https?://[^\\s@?#]+") ? URI.create(value) : null;
        if (url == null || url.getHost() == null) {
            throw new IllegalArgumentException("write a whole URL without a query, starting with https://");
        }
        return url;
    }

    private static String origin(URI url) {
        return (url.getScheme() + "://" + url.getRawAuthority()).toLowerCase(Locale.ROOT);
    }

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return "OidcSettings[" + issuer + ", " + clientId + "]";
    }
}
