package org.eeoutbox.internal.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URLEncoder;
import org.eeoutbox.internal.access.Passwords;

/** Takes the forms that log in and out. */
@WebServlet({"/session/start", "/session/end"})
public class LoginServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;

    @Inject
    private transient Logins logins;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!logins.isOwn()) {
            Sessions.redirect(request, response, "/");
            return;
        }
        if (request.getServletPath().endsWith("end")) {
            Sessions.end(request);
            Sessions.redirect(request, response, "/login");
            return;
        }
        String next = Sessions.ownPage(field(request, "next"));
        Passwords.Result result = logins.startSession(field(request, "username"), field(request, "password"), request);
        if (result instanceof Passwords.Accepted) {
            Sessions.hardenCookie(request, response, request.getHeader("Origin"));
            Sessions.redirect(request, response, next);
        } else {
            String why = result instanceof Passwords.Throttled ? "braked" : "wrong";
            Sessions.redirect(request, response, "/login?failed=" + why + "&next=" + URLEncoder.encode(next, UTF_8));
        }
    }

    private static String field(HttpServletRequest request, String name) {
        return requireNonNullElse(request.getParameter(name), "");
    }
}
