package org.eeoutbox.internal.web.oidc;

import jakarta.decorator.Delegate;
import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.security.enterprise.AuthenticationException;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.identitystore.openid.OpenIdContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.ProcessingException;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.web.access.Asking;
import org.eeoutbox.internal.web.access.BrowserGuard;
import org.eeoutbox.internal.web.access.Logins;
import org.eeoutbox.internal.web.access.Sessions;
import org.eeoutbox.internal.web.feed.FeedServlet;

/** Decorates Jakarta Security's OpenID Connect mechanism, which knows only browsers, and tells the container who is calling. {@link OidcSetup} makes it a decorator. */
@Dependent
public class OidcLogin implements HttpAuthenticationMechanism {
    static final String CALLBACK = "/session/callback";

    @Inject
    @Delegate
    private HttpAuthenticationMechanism mechanism;

    @Inject
    private Provider provider;

    @Inject
    private OpenIdContext tokens;

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext http)
            throws AuthenticationException {
        var session = new BrowserSession(provider.settings(), mechanism, tokens, http);
        String path = Asking.path(request);
        String bearer = FeedServlet.bearer(request).orElse(null);
        boolean consumer = bearer != null && bearer.startsWith(Tokens.PREFIX);
        try {
            if (path.equals(CALLBACK)) {
                session.finish();
                return AuthenticationStatus.SEND_CONTINUE;
            }
            if (path.equals("/session/end") && request.getMethod().equals("POST") && BrowserGuard.isOwn(request)) {
                session.end();
                return AuthenticationStatus.SEND_CONTINUE;
            }
            if (Asking.isFeed(request) ? consumer : !http.isProtected()) {
                return http.doNothing();
            }
            return bearer != null && Asking.of(request) == Asking.PROGRAM
                    ? byToken(bearer, http)
                    : bySession(session, http);
        } catch (IOException | ProcessingException e) {
            System.getLogger(OidcLogin.class.getName())
                    .log(
                            Level.WARNING,
                            "The OpenID Connect provider failed: "
                                    + Failure.of(e).summary());
            return refuse(
                    http, new Problem(503, "The provider of logins does not answer. The server's log has the cause"));
        }
    }

    private AuthenticationStatus byToken(String token, HttpMessageContext http)
            throws IOException, AuthenticationException {
        try {
            return admit(
                    Identity.of(
                            provider.allSettings(), List.of(provider.tokens().check(token))),
                    http);
        } catch (BearerTokens.Refused e) {
            http.getResponse().setHeader("WWW-Authenticate", "Bearer error=\"invalid_token\"");
            return refuse(http, new Problem(401, "The token is refused. " + e.getMessage()));
        }
    }

    private AuthenticationStatus bySession(BrowserSession session, HttpMessageContext http)
            throws AuthenticationException, IOException {
        HttpServletRequest request = http.getRequest();

        Optional<Identity> identity =
                Asking.mayUseSession(request) ? session.identity(provider.allSettings()) : Optional.empty();
        if (identity.isPresent()) {
            return admit(identity.get(), http);
        }
        if (Asking.of(request) != Asking.PERSON) {
            http.getResponse().setHeader("WWW-Authenticate", "Bearer");
            return refuse(
                    http,
                    new Problem(
                            401,
                            Asking.of(request) == Asking.SCRIPT
                                    ? "The session has ended"
                                    : "Give the provider's access token as a bearer token"));
        }
        session.start();
        return AuthenticationStatus.SEND_CONTINUE;
    }

    private static AuthenticationStatus admit(Identity identity, HttpMessageContext http)
            throws AuthenticationException, IOException {
        if (!identity.roles().isEmpty()) {
            http.getRequest().setAttribute(Logins.CLAIMED_TENANTS, identity.tenants());
            return http.notifyContainerAboutLogin(identity.name(), identity.roles());
        }
        if (Asking.of(http.getRequest()) != Asking.PERSON) {
            return refuse(
                    http,
                    new Problem(
                            403,
                            "Your token has none of the outbox's roles, no tenant, or no name by which to find its limit in the settings"));
        }
        Sessions.redirect(http.getRequest(), http.getResponse(), "/login?failed=role");
        return AuthenticationStatus.SEND_CONTINUE;
    }

    private static AuthenticationStatus refuse(HttpMessageContext http, Problem problem)
            throws AuthenticationException {
        try {
            problem.send(http.getResponse());
            return AuthenticationStatus.SEND_CONTINUE;
        } catch (IOException e) {
            throw new AuthenticationException(e);
        }
    }
}
