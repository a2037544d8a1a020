package org.eeoutbox.internal.web.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.security.enterprise.AuthenticationException;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.identitystore.openid.OpenIdContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import org.eeoutbox.internal.config.OidcSettings;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.rules.Failure;
import org.eeoutbox.internal.web.access.Asking;
import org.eeoutbox.internal.web.access.Sessions;

/** A browser's way to the provider, back from it, and out again, as far as one request takes it. */
record BrowserSession(
        OidcSettings settings, HttpAuthenticationMechanism mechanism, OpenIdContext tokens, HttpMessageContext http) {
    private static final String LOGGED_IN = BrowserSession.class.getName();
    private static final String NEXT = LOGGED_IN + ".next";

    void start() throws AuthenticationException {
        HttpServletRequest request = http.getRequest();
        if (Sessions.attribute(request, NEXT).isEmpty()) {
            // It is too old, or has tokens that the new ones would be taken to renew.
            Sessions.end(request);
        }
        Exchange exchange = exchange(Exchange.Step.START);
        exchange.run(mechanism);
        request.getSession().setAttribute(NEXT, Sessions.ownPage(Asking.page(request)));
        Sessions.hardenCookie(request, http.getResponse(), settings.origin());
        http.getResponse().setStatus(HttpServletResponse.SC_SEE_OTHER);
        http.getResponse().setHeader("Location", exchange.location());
    }

    void finish() throws AuthenticationException, IOException {
        HttpServletRequest request = http.getRequest();
        String next = (String) Sessions.attribute(request, NEXT).orElse(null);
        if (next == null || !accepts()) {
            Sessions.redirect(request, http.getResponse(), isLoggedIn() ? "/" : "/login?failed=provider");
            return;
        }
        // A session that someone planted before the login must not become the user's.
        request.changeSessionId();
        request.getSession().removeAttribute(NEXT);
        request.getSession().setAttribute(LOGGED_IN, true);
        Sessions.hardenCookie(request, http.getResponse(), settings.origin());
        Sessions.redirect(request, http.getResponse(), next);
    }

    private boolean accepts() throws AuthenticationException {
        try {
            return exchange(Exchange.Step.FINISH).run(mechanism);
        } catch (RuntimeException e) {
            // It throws for a token that is not valid.
            System.getLogger(BrowserSession.class.getName())
                    .log(Level.WARNING, "A login failed: " + Failure.of(e).summary());
            return false;
        }
    }

    /** Empty without a login, and once the provider no longer renews its tokens. */
    Optional<Identity> identity(Settings all) throws AuthenticationException {
        if (!isLoggedIn()) {
            return Optional.empty();
        }
        Sessions.hardenCookieLate(http.getRequest(), http.getResponse());
        return exchange(Exchange.Step.CONTINUE).run(mechanism)
                ? Optional.of(Identity.of(
                        all,
                        List.of(
                                tokens.getAccessToken().getClaims(),
                                tokens.getIdentityToken().getClaims())))
                : Optional.empty();
    }

    private boolean isLoggedIn() {
        return Sessions.attribute(http.getRequest(), LOGGED_IN).isPresent();
    }

    /** Ends the provider's session too, or the next visit would log the user in again unasked. */
    void end() {
        String next = exchange(Exchange.Step.START).consoleUrl() + "/login";
        String endpoint = isLoggedIn() ? tokens.getProviderMetadata().getString("end_session_endpoint", "") : "";
        if (!endpoint.isEmpty()) {
            next = endpoint + (endpoint.contains("?") ? "&" : "?") + "id_token_hint="
                    + tokens.getIdentityToken().getToken() + "&post_logout_redirect_uri="
                    + URLEncoder.encode(next, UTF_8);
        }
        Sessions.end(http.getRequest());
        // Not a redirect, which the content security policy lets no form follow to another site.
        http.getResponse().setHeader("Refresh", "0; url=" + next);
        http.getResponse().setContentType("text/html");
    }

    private Exchange exchange(Exchange.Step step) {
        return new Exchange(http, step, settings.origin());
    }
}
