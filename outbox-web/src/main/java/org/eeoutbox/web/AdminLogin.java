package org.eeoutbox.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.UnsupportedCallbackException;
import org.jspecify.annotations.Nullable;

/** Basic authentication for the user {@code admin}, who exists only if {@code outbox.admin.password} is set. */
final class AdminLogin implements ServerAuthModule {
    private static final String SCHEME = "Basic ";
    private static final String PROTECTED = "jakarta.security.auth.message.MessagePolicy.isMandatory";

    private final Supplier<@Nullable String> password;
    private volatile @Nullable CallbackHandler container;

    AdminLogin(Supplier<@Nullable String> password) {
        this.password = password;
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
        if (!Boolean.parseBoolean((String) exchange.getMap().get(PROTECTED))) {
            return tell(new CallerPrincipalCallback(caller, (String) null));
        }
        var request = (HttpServletRequest) exchange.getRequestMessage();
        if (isAdmin(requireNonNullElse(request.getHeader("Authorization"), ""))) {
            return tell(
                    new CallerPrincipalCallback(caller, "admin"),
                    new GroupPrincipalCallback(caller, new String[] {"outbox-viewer"}));
        }
        var response = (HttpServletResponse) exchange.getResponseMessage();
        response.setHeader("WWW-Authenticate", "Basic realm=\"EE Outbox\", charset=\"UTF-8\"");
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        return AuthStatus.SEND_FAILURE;
    }

    private boolean isAdmin(String header) {
        String expected = password.get();
        return expected != null
                && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        header.substring(SCHEME.length()).strip().getBytes(UTF_8),
                        Base64.getEncoder().encode(("admin:" + expected).getBytes(UTF_8)));
    }

    private AuthStatus tell(Callback... identity) throws AuthException {
        try {
            requireNonNull(container).handle(identity);
            return AuthStatus.SUCCESS;
        } catch (IOException | UnsupportedCallbackException e) {
            throw new AuthException("The server refused the caller's identity", e);
        }
    }
}
