package org.eeoutbox.internal.web.oidc;

import jakarta.security.enterprise.authentication.mechanism.http.OpenIdAuthenticationMechanismDefinition;
import jakarta.security.enterprise.authentication.mechanism.http.openid.ClaimsDefinition;
import jakarta.security.enterprise.authentication.mechanism.http.openid.LogoutDefinition;

/** Tells Jakarta Security of the {@link Provider}. Names and roles are left to {@link Identity}, which can read a nested claim. */
@OpenIdAuthenticationMechanismDefinition(
        providerURI = "${outboxProvider.issuer}",
        clientId = "${outboxProvider.clientId}",
        clientSecret = "${outboxProvider.clientSecret}",
        scopeExpression = "${outboxProvider.scope}",
        redirectURI = "${baseURL}" + OidcLogin.CALLBACK,
        // A claim that every token has, which saves a call to the provider.
        claimsDefinition = @ClaimsDefinition(callerNameClaim = "sub", callerGroupsClaim = "sub"),
        logout = @LogoutDefinition(redirectURI = "${baseURL}/login"),
        tokenAutoRefresh = true,
        jwksConnectTimeout = BearerTokens.TIMEOUT_MILLIS,
        jwksReadTimeout = BearerTokens.TIMEOUT_MILLIS)
public class Mechanism {}
