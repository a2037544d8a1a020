package org.eeoutbox.internal.web.oidc;

import jakarta.inject.Inject;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eeoutbox.internal.ejb.TenantLimits;
import org.eeoutbox.internal.web.Problem;
import org.eeoutbox.internal.web.access.Logins;
import org.eeoutbox.status.Tenants;

/** Hands the tenants of a request's token to the EJBs. The login cannot, since its request scope may not be theirs. */
@WebFilter(value = "/*", asyncSupported = true)
public class ClaimedTenants extends HttpFilter {
    private static final long serialVersionUID = 1L;

    @Inject
    private transient TenantLimits.Claimed claimed;

    @Inject
    private transient Logins logins;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getAttribute(Logins.CLAIMED_TENANTS) instanceof Tenants tenants) {
            claimed.limitTo(tenants);
        } else if (request.getUserPrincipal() != null && logins.isOidc()) {
            // The server has logged the caller in by other means, which know no limits.
            new Problem(403, "The console takes only logins of its OpenID Connect provider").send(response);
            return;
        }
        chain.doFilter(request, response);
    }
}
