package org.eeoutbox.internal.web;

import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.eeoutbox.internal.config.Settings;
import org.eeoutbox.internal.node.Memory;
import org.eeoutbox.status.Refusal;
import org.jspecify.annotations.Nullable;

/** Gives each request a share of the node's {@link Memory}, which it keeps until its answer is written. */
@WebFilter(value = "/*", asyncSupported = true)
public class RequestMemory extends HttpFilter {
    /** Room for a form that corrects an event, and for the most ids or keys that a call takes. */
    public static final long MAX_BODY_BYTES = 2 << 20;

    private static final long MAX_LOGIN_BYTES = 16 << 10;
    private static final long serialVersionUID = 1L;

    // Providers, since a server can start its filters before the outbox.
    @Inject
    private transient Provider<Memory> memory;

    @Inject
    private transient Provider<Settings> settings;

    /** What one request holds. */
    public static final class Share {
        private final Provider<Memory> memory;
        private final Provider<Settings> settings;
        private Memory.@Nullable Share claim;
        private long bytes;

        private Share(Provider<Memory> memory, Provider<Settings> settings) {
            this.memory = memory;
            this.settings = settings;
        }

        /** Call this before loading the bytes. It throws a {@link Refusal} if the node has no room for them. */
        public void add(long more) {
            if (claim == null) {
                claim = memory.get().share();
            }
            bytes += more;
            claim.require(bytes);
        }

        /** Makes room for a body, whose length is negative if it is unknown. Returns false if that is past the limit. */
        public boolean addBody(long length, long limit) {
            if (length <= limit) {
                add(length < 0 ? limit : length);
            }
            return length <= limit;
        }

        /** Room for the largest payload in Base64, and its headers. No more, since parsing takes up to ten times as much. */
        public long maxCorrectionBytes() {
            return 3L * settings.get().maxPayloadBytes() / 2 + MAX_BODY_BYTES;
        }
    }

    public static Share of(HttpServletRequest request) {
        return (Share) request.getAttribute(Share.class.getName());
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        var share = new Share(memory, settings);
        request.setAttribute(Share.class.getName(), share);
        try {
            // A REST call knows its own limit, and checks the caller's role first.
            if (!request.getMethod().equals("POST")
                    || request.getServletPath().equals("/v1")
                    || admitsForm(request, response)) {
                chain.doFilter(request, response);
            }
        } finally {
            if (share.claim != null) {
                share.claim.close();
            }
        }
    }

    private static boolean admitsForm(HttpServletRequest request, HttpServletResponse response) throws IOException {
        long limit = request.getUserPrincipal() == null ? MAX_LOGIN_BYTES : MAX_BODY_BYTES;
        try {
            if (of(request).addBody(request.getContentLengthLong(), limit)) {
                return true;
            }
            Problem.tooLarge(limit).send(response);
        } catch (Refusal busy) {
            Problem.of(busy).send(response);
        }
        return false;
    }
}
