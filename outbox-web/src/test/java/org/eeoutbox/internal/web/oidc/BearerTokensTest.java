package org.eeoutbox.internal.web.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;
import org.eeoutbox.internal.config.OidcSettings;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The provider is a stand-in, since Keycloak cannot be made to give the tokens of the others. */
class BearerTokensTest {
    private static HttpServer provider;
    private static RSAKey key;
    private static String issuer;

    @BeforeAll
    static void start() throws Exception {
        key = new RSAKeyGenerator(2048).generate();
        provider = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        issuer = "http://127.0.0.1:" + provider.getAddress().getPort();
        provider.createContext("/", exchange -> {
            String json = exchange.getRequestURI().getPath().equals("/keys")
                    ? new JWKSet(key).toString()
                    : "{\"issuer\": \"%1$s\", \"jwks_uri\": \"%1$s/keys\"}".formatted(issuer);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(json.getBytes(UTF_8));
            exchange.close();
        });
        provider.start();
    }

    @AfterAll
    static void stop() {
        provider.stop(0);
    }

    private static Map<String, Object> check(String audience, String type, String claims) throws Exception {
        var token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256)
                        .type(new JOSEObjectType(type))
                        .build(),
                JWTClaimsSet.parse("{\"iss\": \"%s\", \"sub\": \"7\", \"exp\": %s, %s}"
                        .formatted(issuer, Instant.now().getEpochSecond() + 600, claims)));
        token.sign(new RSASSASigner(key));
        var settings =
                new OidcSettings(issuer, "console", "s", audience, "openid", null, "name", "roles", null, Map.of());
        return new BearerTokens(settings).check(token.serialize());
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            Keycloak   | console | JWT    | "aud": "console", "azp": "console", "typ": "Bearer", "nonce": "n"
            Entra ID 2 | console | JWT    | "aud": "console", "azp": "console", "azpacr": "1"
            Entra ID 1 | api://c | JWT    | "aud": "api://c", "appid": "console", "appidacr": "1"
            Auth0      | api     | JWT    | "aud": ["api", "userinfo"], "azp": "console"
            RFC 9068   | console | at+jwt | "aud": "console", "client_id": "console"
            """)
    void anAccessTokenIsTaken(String from, String audience, String type, String claims) throws Exception {
        assertThat(check(audience, type, claims)).containsEntry("sub", "7");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            Entra ID and Auth0     | console | "aud": "console", "nonce": "n", "roles": ["outbox-reader"]
            after a refresh        | console | "aud": "console"
            with a scope           | console | "aud": "console", "azp": "console", "scope": "openid"
            with two audiences     | api     | "aud": ["console", "api"], "azp": "console"
            of another client      | api     | "aud": ["tool", "api"], "azp": "tool"
            of the API as a client | api     | "aud": "api"
            by a related client    | console | "aud": "console", "azp": "app"
            Keycloak               | api     | "aud": "api", "azp": "tool", "typ": "ID"
            with a hash and a mark | console | "aud": "console", "at_hash": "h", "azpacr": "1"
            """)
    void anIdTokenIsRefused(String kind, String audience, String claims) {
        assertThatThrownBy(() -> check(audience, "JWT", claims))
                .isInstanceOf(BearerTokens.Refused.class)
                .hasMessageContaining("ID token");
    }
}
