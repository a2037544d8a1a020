package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.authentication.mechanism.http.BasicAuthenticationMechanismDefinition;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.security.MessageDigest;
import java.util.Set;
import org.eeoutbox.runtime.OutboxRuntime;

/** The user {@code admin}, who exists only if {@code outbox.admin.password} is set. */
@ApplicationScoped
@BasicAuthenticationMechanismDefinition(realmName = "EE Outbox")
public class AdminLogin implements IdentityStore {
    @Inject
    private OutboxRuntime runtime;

    @Override
    public CredentialValidationResult validate(Credential credential) {
        String password = runtime.outbox().settings().adminPassword();
        boolean valid = password != null
                && credential instanceof UsernamePasswordCredential login
                && login.getCaller().equals("admin")
                && MessageDigest.isEqual(login.getPasswordAsString().getBytes(UTF_8), password.getBytes(UTF_8));
        return valid
                ? new CredentialValidationResult("admin", Set.of("outbox-viewer"))
                : CredentialValidationResult.INVALID_RESULT;
    }
}
