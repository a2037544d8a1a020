package org.eeoutbox.internal.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import jakarta.security.auth.message.AuthException;
import jakarta.security.auth.message.AuthStatus;
import jakarta.security.auth.message.MessageInfo;
import jakarta.security.auth.message.MessagePolicy;
import jakarta.security.auth.message.callback.CallerPrincipalCallback;
import jakarta.security.auth.message.callback.GroupPrincipalCallback;
import jakarta.security.auth.message.module.ServerAuthModule;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.UnsupportedCallbackException;
import org.eeoutbox.internal.access.Passwords;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.User;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.web.feed.FeedServlet;
import org.jspecify.annotations.Nullable;

/** Tells the container who is calling. Programs are asked for Basic authentication, and people are sent to the form. */
final class LoginModule implements ServerAuthModule {
    private static final String PROTECTED = "jakarta.security.auth.message.MessagePolicy.isMandatory";

    private final Logins logins;
    private volatile @Nullable CallbackHandler container;

    LoginModule(Logins logins) {
        this.logins = logins;
    }

    @Override
    public void initialize(
            MessagePolicy request, MessagePolicy response, CallbackHandler handler, Map<String, Object> options) {
        container = handler;
    }

    @Override
    public Class<?>[] getSupportedMessageTypes() {
        return new Class<?>[] {HttpServletRequest.class, HttpServletResponse.class};
    }

    @Override
    public AuthStatus validateRequest(MessageInfo exchange, Subject caller, Subject service) throws AuthException {
        try {
            var request = (HttpServletRequest) exchange.getRequestMessage();
            boolean feedWithoutToken =
                    Asking.isFeed(request) && FeedServlet.bearer(request).isEmpty();
            if (!feedWithoutToken
                    && !Boolean.parseBoolean((String) exchange.getMap().get(PROTECTED))) {
                return tell(new CallerPrincipalCallback(caller, sessionOwner(request)));
            }
            Optional<User> user = authenticate(request, (HttpServletResponse) exchange.getResponseMessage());
            if (user.isEmpty()) {
                return AuthStatus.SEND_CONTINUE;
            }
            String[] roles =
                    user.get().roles().stream().map(Role::containerName).toArray(String[]::new);
            return tell(
                    new CallerPrincipalCallback(caller, user.get().name()), new GroupPrincipalCallback(caller, roles));
        } catch (IOException | UnsupportedCallbackException e) {
            throw new AuthException("The login could not be completed", e);
        }
    }

    /**
     * Who calls a page that needs no login. Liberty keeps a session from all but the caller who first used it, and so from
     * an anonymous logout. A new login is anonymous, or its session would be the last user's.
     */
    private @Nullable String sessionOwner(HttpServletRequest request) {
        if (Asking.path(request).equals("/session/start")
                && request.getMethod().equals("POST")
                && BrowserGuard.isOwn(request)) {
            Sessions.end(request);
        }
        return Asking.isFeed(request)
                ? null
                : logins.sessionUser(request).map(User::name).orElse(null);
    }

    /** Returns nothing once it has answered the request. */
    private Optional<User> authenticate(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Optional<User> inSession = Asking.mayUseSession(request) ? logins.sessionUser(request) : Optional.empty();
        if (inSession.isPresent()) {
            Sessions.hardenCookieLate(request, response);
            return inSession;
        }
        Asking asking = Asking.of(request);
        boolean program = asking == Asking.PROGRAM;
        Passwords.Result result = program ? logins.basic(request) : new Passwords.Wrong();
        if (result instanceof Passwords.Accepted accepted) {
            return Optional.of(accepted.user());
        }
        if (result instanceof Passwords.Throttled braked) {
            response.setHeader("Retry-After", Long.toString(braked.seconds()));
            new Problem(429, "Too many wrong passwords; try again in " + braked.seconds() + " s").send(response);
        } else if (program) {
            response.setHeader("WWW-Authenticate", Passwords.CHALLENGE);
            new Problem(401, "Log in with Basic authentication").send(response);
        } else if (asking == Asking.SCRIPT) {
            new Problem(401, "The session has ended").send(response);
        } else {
            Sessions.redirect(request, response, "/login?next=" + URLEncoder.encode(Asking.page(request), UTF_8));
        }
        return Optional.empty();
    }

    private AuthStatus tell(Callback... identity) throws IOException, UnsupportedCallbackException {
        requireNonNull(container).handle(identity);
        return AuthStatus.SUCCESS;
    }
}
