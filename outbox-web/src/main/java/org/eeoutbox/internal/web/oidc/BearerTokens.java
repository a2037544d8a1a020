package org.eeoutbox.internal.web.oidc;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jwt.JWT;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.JWTParser;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.JWTProcessor;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.eeoutbox.internal.config.OidcSettings;
import org.eeoutbox.internal.rules.Text;
import org.jspecify.annotations.Nullable;

/** Checks the provider's access tokens, which Jakarta Security does not take. */
public final class BearerTokens {
    static final int TIMEOUT_MILLIS = 5000;

    private static final int MAX_DOCUMENT_BYTES = 1 << 20;
    private static final int CLOCK_SKEW_SECONDS = 10;

    private final OidcSettings settings;
    private volatile @Nullable JWTProcessor<SecurityContext> processor;

    /** A token that is not taken. The message says why. */
    static final class Refused extends Exception {
        private static final long serialVersionUID = 1L;

        Refused(String reason) {
            super(reason);
        }
    }

    BearerTokens(OidcSettings settings) {
        this.settings = settings;
    }

    /** Returns the token's claims. An IOException means that the provider's keys cannot be had. */
    Map<String, Object> check(String token) throws Refused, IOException {
        JWTProcessor<SecurityContext> known = processor;
        if (known == null) {
            known = discover();
            processor = known;
        }
        JWT parsed;
        JWTClaimsSet claims;
        try {
            parsed = JWTParser.parse(token);
            claims = known.process(parsed, null);
        } catch (RateLimitReachedException e) {
            throw new Refused("Its key is not known");
        } catch (KeySourceException e) {
            throw new IOException(e);
        } catch (ParseException e) {
            throw new Refused("It is not a signed JWT");
        } catch (BadJOSEException | JOSEException e) {
            throw new Refused(Text.line(String.valueOf(e.getMessage()), 300));
        }
        JOSEObjectType type = parsed.getHeader().getType();
        if (!TokenKind.isAccessToken(type == null ? null : type.getType(), claims, settings.clientId())) {
            throw new Refused("It is an ID token, or cannot be told from one; give an access token."
                    + " If it is one, give the API an audience of its own at the provider and in outbox.oidc.audience");
        }
        return claims.getClaims();
    }

    private JWTProcessor<SecurityContext> discover() throws IOException {
        var http = new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_DOCUMENT_BYTES);
        String issuer;
        URI keys;
        try {
            Map<String, Object> metadata = JSONObjectUtils.parse(
                    http.retrieveResource(URI.create(settings.issuer() + "/.well-known/openid-configuration")
                                    .toURL())
                            .getContent());
            issuer = JSONObjectUtils.getString(metadata, "issuer");
            keys = JSONObjectUtils.getURI(metadata, "jwks_uri");
        } catch (ParseException e) {
            throw new IOException("Its metadata is not valid", e);
        }
        if (issuer == null || keys == null || !issuer.replaceFirst("/+$", "").equals(settings.issuer())) {
            throw new IOException(
                    "It names no keys, or calls itself " + Text.quote(issuer) + " and not as outbox.oidc.issuer does");
        }
        var made = new DefaultJWTProcessor<SecurityContext>();
        // Providers give access tokens the type JWT, at+jwt, or none, so TokenKind decides.
        made.setJWSTypeVerifier((type, context) -> {});
        // Refreshing ahead would take a thread that outlives the application.
        made.setJWSKeySelector(new JWSVerificationKeySelector<>(
                JWSAlgorithm.Family.SIGNATURE,
                JWKSourceBuilder.create(keys.toURL(), http)
                        .refreshAheadCache(false)
                        .build()));
        var claims = new DefaultJWTClaimsVerifier<SecurityContext>(
                settings.audience(),
                new JWTClaimsSet.Builder().issuer(issuer).build(),
                new HashSet<>(Set.of("sub", "exp")));
        claims.setMaxClockSkew(CLOCK_SKEW_SECONDS);
        made.setJWTClaimsSetVerifier(claims);
        return made;
    }
}
