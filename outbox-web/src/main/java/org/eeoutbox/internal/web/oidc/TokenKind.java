package org.eeoutbox.internal.web.oidc;

import com.nimbusds.jwt.JWTClaimsSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells an access token from an ID token, which has the same signature and roles, and which a logout puts into a URL. No
 * claim is in every ID token, so a token counts as an access token only if it shows that it is one.
 */
final class TokenKind {
    private TokenKind() {}

    /** The type is that of the token's header, and the client is the console's. */
    static boolean isAccessToken(@Nullable String type, JWTClaimsSet claims, String client) {
        if (claims.getClaim("at_hash") != null || "ID".equals(claims.getClaim("typ"))) {
            return false;
        }
        return isMarked(type, claims) || isForAnApi(claims, client);
    }

    /** These are the marks of RFC 9068, of Keycloak, and of Entra ID's versions 2 and 1. */
    private static boolean isMarked(@Nullable String type, JWTClaimsSet claims) {
        return (type != null && type.matches("(?i)(application/)?at\\+jwt"))
                || "Bearer".equals(claims.getClaim("typ"))
                || claims.getClaim("azpacr") != null
                || claims.getClaim("appidacr") != null;
    }

    /** An ID token has the client that asked for it in its audience. Auth0's access tokens have no other mark. */
    private static boolean isForAnApi(JWTClaimsSet claims, String client) {
        List<String> audience = claims.getAudience();
        List<Object> askers = Stream.of("azp", "client_id", "cid")
                .flatMap(name -> Stream.ofNullable(claims.getClaim(name)))
                .toList();
        return !audience.contains(client)
                && !askers.isEmpty()
                && askers.stream().noneMatch(audience::contains);
    }
}
