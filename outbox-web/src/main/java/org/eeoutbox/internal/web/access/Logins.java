package org.eeoutbox.internal.web.access;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.time.Duration;
import java.util.Optional;
import org.eeoutbox.internal.access.Passwords;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.config.User;

/** Logs users in, by a Basic header or for a session. */
@Named
@ApplicationScoped
public class Logins {
    private static final String SESSION_USER = Logins.class.getName();
    /** A console that refreshes itself is never idle, so a session also has a greatest age. */
    private static final Duration SESSION_AGE = Duration.ofHours(12);

    @Inject
    private Settings settings;

    @Inject
    private Passwords passwords;

    /** False if the settings leave the login to the container. */
    public boolean isOwn() {
        return settings.ownLogin();
    }

    Passwords.Result basic(HttpServletRequest request) {
        return passwords.checkBasic(request.getHeader("Authorization"), request.getRemoteAddr());
    }

    Passwords.Result startSession(String name, String password, HttpServletRequest request) {
        Passwords.Result result = passwords.check(name, password, request.getRemoteAddr());
        if (result instanceof Passwords.Accepted accepted) {
            // A session that someone planted before the login must not become the user's.
            endSession(request);
            request.getSession().setAttribute(SESSION_USER, accepted.user().name());
        }
        return result;
    }

    Optional<User> sessionUser(HttpServletRequest request) {
        HttpSession session = request.getSession(false);
        if (session == null || System.currentTimeMillis() - session.getCreationTime() > SESSION_AGE.toMillis()) {
            return Optional.empty();
        }
        return Optional.ofNullable((String) session.getAttribute(SESSION_USER)).flatMap(settings::user);
    }

    void endSession(HttpServletRequest request) {
        HttpSession session = request.getSession(false);
        if (session != null) {
            session.invalidate();
        }
    }
}
