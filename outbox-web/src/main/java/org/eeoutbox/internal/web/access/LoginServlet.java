package org.eeoutbox.internal.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import org.eeoutbox.internal.access.Passwords;

/** Takes the forms that log in and out. */
@WebServlet({"/session/start", "/session/end"})
public class LoginServlet extends HttpServlet {
    private static final long serialVersionUID = 1L;
    /** A page of the console or a file of the API, and so never another site. */
    private static final Pattern OWN_PAGE = Pattern.compile("/([a-z]*|v1(/[\\w-]+)++(\\.[a-z]+)?)(\\?[!-~]*)?");

    @Inject
    private transient Logins logins;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {
        if (!logins.isOwn()) {
            redirect(request, response, "/");
            return;
        }
        if (request.getServletPath().endsWith("end")) {
            logins.endSession(request);
            redirect(request, response, "/login");
            return;
        }
        String next = OWN_PAGE.matcher(field(request, "next")).matches() ? field(request, "next") : "/";
        Passwords.Result result = logins.startSession(field(request, "username"), field(request, "password"), request);
        if (result instanceof Passwords.Accepted) {
            hardenCookie(request, response);
            redirect(request, response, next);
        } else {
            String why = result instanceof Passwords.Braked ? "braked" : "wrong";
            redirect(request, response, "/login?failed=" + why + "&next=" + URLEncoder.encode(next, UTF_8));
        }
    }

    /**
     * Payara ignores SameSite in {@code web.xml}. It is not Strict, under which a link in an alert would ask for the password
     * again. The form's origin tells of HTTPS also behind a proxy that ends TLS.
     */
    private static void hardenCookie(HttpServletRequest request, HttpServletResponse response) {
        boolean https = requireNonNullElse(request.getHeader("Origin"), "").startsWith("https:");
        String cookie = response.getHeader("Set-Cookie");
        if (cookie != null) {
            response.setHeader(
                    "Set-Cookie", cookie + "; SameSite=Lax" + (https && !request.isSecure() ? "; Secure" : ""));
        }
    }

    private static String field(HttpServletRequest request, String name) {
        return requireNonNullElse(request.getParameter(name), "");
    }

    // Not sendRedirect, whose absolute address would be wrong behind a proxy that ends TLS.
    static void redirect(HttpServletRequest request, HttpServletResponse response, String path) {
        response.setStatus(HttpServletResponse.SC_SEE_OTHER);
        response.setHeader("Location", request.getContextPath() + path);
    }
}
