package org.eeoutbox.internal.intake;

import io.opentelemetry.api.trace.Span;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.ContextNotActiveException;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The W3C trace context of whoever is publishing: OpenTelemetry's current span, or else the HTTP request's header. */
@ApplicationScoped
public class CurrentTrace {
    private static final Pattern VALID = Pattern.compile("00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");
    private static final boolean HAS_OPEN_TELEMETRY = hasOpenTelemetry();

    @Inject
    private Incoming incoming;

    @Inject
    private BeanManager beans;

    private Bean<?> incomingBean;

    @RequestScoped
    public static class Incoming {
        private @Nullable String header;

        public @Nullable String header() {
            return header;
        }

        public void header(String value) {
            header = value;
        }
    }

    /** A class of its own, which is loaded only where the API is. */
    private static final class OpenTelemetry {
        static @Nullable String current() {
            var span = Span.current().getSpanContext();
            return span.isValid()
                    ? "00-" + span.getTraceId() + "-" + span.getSpanId() + "-"
                            + span.getTraceFlags().asHex()
                    : null;
        }
    }

    @PostConstruct
    void start() {
        incomingBean = beans.resolve(beans.getBeans(Incoming.class));
    }

    // The specification has a receiver ignore a header that is not valid.
    void onRequest(@Observes @Initialized(RequestScoped.class) HttpServletRequest request) {
        String header = request.getHeader("traceparent");
        if (header != null && VALID.matcher(header).matches()) {
            incoming.header(header);
        }
    }

    public @Nullable String traceparent() {
        String span = HAS_OPEN_TELEMETRY ? OpenTelemetry.current() : null;
        if (span != null) {
            return span;
        }
        try {
            // Asking the proxy would create and destroy a bean in each request that has no trace.
            return beans.getContext(RequestScoped.class).get(incomingBean) instanceof Incoming request
                    ? request.header()
                    : null;
        } catch (ContextNotActiveException outsideAnyRequest) {
            return null;
        }
    }

    private static boolean hasOpenTelemetry() {
        try {
            Class.forName("io.opentelemetry.api.trace.Span");
            return true;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
