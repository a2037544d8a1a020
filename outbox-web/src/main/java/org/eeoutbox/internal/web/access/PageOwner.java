package org.eeoutbox.internal.web.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.eeoutbox.internal.config.Role;
import org.eeoutbox.internal.rules.Sha256;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.status.Tenants;

/**
 * Refuses the requests of a page that was made for another user. Tabs share one cookie, so a page would otherwise go on under
 * whoever logs in next. {@code owner.js} empties the page at this answer.
 */
@WebFilter(value = "/*", asyncSupported = true)
public class PageOwner extends HttpFilter {
    private static final long serialVersionUID = 1L;

    /** Stands for the caller's name and rights. It stays the same over logins, restarts and nodes, so that drafts do. */
    public static String of(HttpServletRequest request) {
        List<Role> roles = Stream.of(Role.values())
                .filter(role -> request.isUserInRole(role.containerName()))
                .toList();
        Set<String> only =
                request.getAttribute(Logins.CLAIMED_TENANTS) instanceof Tenants claimed ? claimed.only() : null;
        String owner = request.getRemoteUser() + "\n" + roles + "\n"
                + (only == null ? "all" : only.stream().sorted().toList());
        return HexFormat.of().formatHex(Sha256.create().digest(owner.getBytes(UTF_8)));
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String owner = request.getHeader("Outbox-Owner");
        if (owner == null || owner.equals(of(request))) {
            chain.doFilter(request, response);
        } else {
            new Problem(412, "The page was made for another user; load it again").send(response);
        }
    }
}
