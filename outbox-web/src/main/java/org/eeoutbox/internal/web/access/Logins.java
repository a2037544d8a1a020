package org.eeoutbox.internal.web.access;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.eeoutbox.internal.access.Passwords;
import org.eeoutbox.internal.config.Login;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.config.User;

/** Logs users in, by a Basic header or for a session. */
@Named
@ApplicationScoped
public class Logins {
    /** The attribute of a request that has the tenants which its token allows. */
    public static final String CLAIMED_TENANTS = Logins.class.getName() + ".tenants";

    private static final String SESSION_USER = Logins.class.getName();

    @Inject
    private Settings settings;

    @Inject
    private Passwords passwords;

    public boolean isOwn() {
        return settings.login() == Login.OUTBOX;
    }

    public boolean isOidc() {
        return settings.login() == Login.OIDC;
    }

    Passwords.Result basic(HttpServletRequest request) {
        return passwords.checkBasic(request.getHeader("Authorization"), request.getRemoteAddr());
    }

    Passwords.Result startSession(String name, String password, HttpServletRequest request) {
        Passwords.Result result = passwords.check(name, password, request.getRemoteAddr());
        if (result instanceof Passwords.Accepted accepted) {
            // A session that someone planted before the login must not become the user's.
            Sessions.end(request);
            request.getSession().setAttribute(SESSION_USER, accepted.user().name());
        }
        return result;
    }

    Optional<User> sessionUser(HttpServletRequest request) {
        return Sessions.attribute(request, SESSION_USER).map(String.class::cast).flatMap(settings::user);
    }
}
