package org.eeoutbox.internal.web.oidc;

import static java.util.Objects.requireNonNull;

import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import org.eeoutbox.internal.config.OidcSettings;
import org.eeoutbox.internal.config.Settings;

/** The provider, as the settings name it. It is made only with that login. */
@Named("outboxProvider")
@ApplicationScoped
public class Provider {
    @Inject
    private Settings all;

    private BearerTokens tokens;

    @PostConstruct
    void start() {
        tokens = new BearerTokens(settings());
    }

    public OidcSettings settings() {
        return requireNonNull(all.oidc());
    }

    public Settings allSettings() {
        return all;
    }

    public BearerTokens tokens() {
        return tokens;
    }

    public String getIssuer() {
        return settings().issuer();
    }

    public String getClientId() {
        return settings().clientId();
    }

    public String getClientSecret() {
        return settings().clientSecret();
    }

    public String getScope() {
        return settings().scope();
    }
}
