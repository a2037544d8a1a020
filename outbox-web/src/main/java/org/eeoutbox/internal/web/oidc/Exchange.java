package org.eeoutbox.internal.web.oidc;

import static java.util.Objects.requireNonNull;

import jakarta.security.enterprise.AuthenticationException;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.CallerPrincipal;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContextWrapper;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.security.Principal;
import java.util.Set;
import javax.security.auth.callback.CallbackHandler;
import org.eeoutbox.internal.web.access.Asking;
import org.jspecify.annotations.Nullable;

/**
 * One call of Jakarta Security's mechanism, which talks to the provider and keeps the tokens.
 *
 * <p>It is kept from the container and from the response. Otherwise the server would remember the roles of the first token
 * for the whole session, and the console's script would be sent to another site.
 */
final class Exchange extends HttpMessageContextWrapper {
    private final HttpServletRequest request;
    private final HttpServletResponse response;
    private @Nullable String location;

    enum Step {
        /** Finds where to send the browser. */
        START,
        /** Trades the code that the browser has brought back for tokens. */
        FINISH,
        /** Renews the tokens if they are about to expire. */
        CONTINUE
    }

    Exchange(HttpMessageContext container, Step step, @Nullable String origin) {
        super(container);
        request = new HttpServletRequestWrapper(container.getRequest()) {
            @Override
            public @Nullable Principal getUserPrincipal() {
                return step == Step.CONTINUE ? new CallerPrincipal("known") : null;
            }

            @Override
            public @Nullable String getParameter(String name) {
                return step == Step.FINISH ? super.getParameter(name) : null;
            }

            @Override
            public StringBuffer getRequestURL() {
                return origin == null ? super.getRequestURL() : new StringBuffer(origin + getRequestURI());
            }
        };
        response = new HttpServletResponseWrapper(container.getResponse()) {
            @Override
            public void sendRedirect(String url) {
                location = url;
            }
        };
    }

    /** Returns whether the user is logged in now. */
    boolean run(HttpAuthenticationMechanism mechanism) throws AuthenticationException {
        return mechanism.validateRequest(request, response, this) == AuthenticationStatus.SUCCESS;
    }

    String location() {
        return requireNonNull(location);
    }

    /** The console's address, as browsers know it. */
    String consoleUrl() {
        String url = request.getRequestURL().toString();
        return url.substring(0, url.length() - Asking.path(request).length());
    }

    @Override
    public HttpServletRequest getRequest() {
        return request;
    }

    @Override
    public HttpServletResponse getResponse() {
        return response;
    }

    @Override
    public boolean isProtected() {
        return true;
    }

    @Override
    public CallbackHandler getHandler() {
        return callbacks -> {};
    }

    @Override
    public void setRegisterSession(String name, Set<String> groups) {}

    @Override
    public AuthenticationStatus notifyContainerAboutLogin(CredentialValidationResult result) {
        return result.getStatus() == CredentialValidationResult.Status.VALID
                ? AuthenticationStatus.SUCCESS
                : AuthenticationStatus.SEND_FAILURE;
    }

    @Override
    public AuthenticationStatus doNothing() {
        return AuthenticationStatus.NOT_DONE;
    }
}
