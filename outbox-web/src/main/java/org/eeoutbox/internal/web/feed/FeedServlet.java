package org.eeoutbox.internal.web.feed;

import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eeoutbox.internal.config.Login;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.feed.Feed;
import org.eeoutbox.internal.feed.Tokens;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.operations.Inspection;
import org.eeoutbox.status.Scope;

/** Lets a reader in, and finds where it starts. */
@WebServlet(value = FeedServlet.PATH, asyncSupported = true)
public class FeedServlet extends HttpServlet {
    public static final String PATH = "/v1/events";

    private static final long serialVersionUID = 1L;
    private static final Pattern BEARER = Pattern.compile("(?i)\\s*Bearer\\s+(\\S*)\\s*");

    @Inject
    private transient Settings settings;

    @Inject
    private transient Feed feed;

    @Inject
    private transient Memory memory;

    @Inject
    private transient Inspection inspection;

    /** Returns the request's bearer token, if it has one. */
    public static Optional<String> bearer(HttpServletRequest request) {
        Matcher header = BEARER.matcher(requireNonNullElse(request.getHeader("Authorization"), ""));
        return header.matches() ? Optional.of(header.group(1)) : Optional.empty();
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {

        // Any other login may have bearer tokens of its own.
        String token = bearer(request)
                .filter(given -> settings.login() == Login.OUTBOX || given.startsWith(Tokens.PREFIX))
                .orElse(null);
        if (token == null && request.getUserPrincipal() == null && !logIn(request, response)) {
            return;
        }
        if (token == null && !request.isUserInRole(Role.READ)) {
            Problem.lackingRole().send(response);
            return;
        }
        new Poll(feed, memory, request, response, token, token == null ? inspection.readable() : Scope.ALL).run();
    }

    /** Has the container ask for its login. WildFly sets the challenge and then throws. */
    private boolean logIn(HttpServletRequest request, HttpServletResponse response) throws IOException {
        var refusal = new Problem(401, "Give a consumer's token, or log in");
        // A login with OpenID Connect would now be too late for the filter that applies its token's tenants.
        if (settings.login() == Login.OIDC) {
            refusal.send(response);
            return false;
        }
        try {
            return request.authenticate(response);
        } catch (ServletException refused) {
            refusal.send(response);
            return false;
        }
    }
}
