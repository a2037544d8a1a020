package org.eeoutbox.team;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.json.bind.JsonbConfig;
import jakarta.json.bind.config.PropertyNamingStrategy;
import jakarta.security.enterprise.authentication.mechanism.http.BasicAuthenticationMechanismDefinition;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import jakarta.servlet.annotation.HttpConstraint;
import jakarta.servlet.annotation.ServletSecurity;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;

/** A WAR's own login, in which a user's name is their one group, and its own JSON-B. */
@ApplicationScoped
@BasicAuthenticationMechanismDefinition
public class OwnSetUp implements IdentityStore {
    @Override
    public CredentialValidationResult validate(Credential credential) {
        var login = (UsernamePasswordCredential) credential;
        return login.getPasswordAsString().equals("theirs")
                ? new CredentialValidationResult(login.getCaller(), Set.of(login.getCaller()))
                : CredentialValidationResult.INVALID_RESULT;
    }

    @Produces
    public Jsonb jsonb() {
        return JsonbBuilder.create(
                new JsonbConfig().withPropertyNamingStrategy(PropertyNamingStrategy.UPPER_CAMEL_CASE));
    }

    @WebServlet("/staff")
    @ServletSecurity(@HttpConstraint(rolesAllowed = "staff"))
    public static class StaffPage extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().write(request.getRemoteUser());
        }
    }
}
