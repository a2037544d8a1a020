package org.eeoutbox.internal.intake;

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
import java.util.UUID;
import java.util.function.Function;
import org.eeoutbox.Event;
import org.eeoutbox.internal.rules.EventRules;
import org.eeoutbox.internal.trace.OpenTelemetrySpans;
import org.eeoutbox.internal.trace.Spans;
import org.eeoutbox.internal.trace.Trace;
import org.eeoutbox.internal.wire.Wire;
import org.jspecify.annotations.Nullable;

/** Puts an event into the trace of whoever is publishing: OpenTelemetry's current span, or else the HTTP request's header. */
@ApplicationScoped
public class CurrentTrace {
    @Inject
    private Incoming incoming;

    @Inject
    private BeanManager beans;

    private Bean<?> incomingBean;
    private volatile @Nullable Spans spans;

    @RequestScoped
    public static class Incoming {
        private @Nullable Trace trace;

        public @Nullable Trace trace() {
            return trace;
        }

        public void trace(Trace value) {
            trace = value;
        }
    }

    @PostConstruct
    void start() {
        incomingBean = beans.resolve(beans.getBeans(Incoming.class));
    }

    void onRequest(@Observes @Initialized(RequestScoped.class) HttpServletRequest request) {
        Trace trace = Trace.of(request.getHeader(Wire.TRACEPARENT), request.getHeader(Wire.TRACESTATE));
        if (trace != null) {
            incoming.trace(trace);
        }
    }

    /** Has the event published within a span. One that was given a trace context keeps it, and gets none. */
    public UUID publish(@Nullable Event event, Function<@Nullable Event, UUID> publisher) {
        if (event == null || event.traceparent() != null) {
            return publisher.apply(event);
        }
        // A topic that is not valid is about to be refused.
        Spans.Publishing publishing = spans().publish(
                        event.topic() != null && event.topic().length() <= EventRules.MAX_NAME_LENGTH
                                ? event.topic()
                                : "",
                        this::ofRequest);
        try {
            UUID id = publisher.apply(
                    publishing.trace() == null ? event : publishing.trace().attachTo(event));
            publishing.span().end(id, null);
            return id;
        } catch (RuntimeException | Error e) {
            publishing.span().end(event.id(), e);
            throw e;
        }
    }

    public Spans spans() {
        Spans found = spans;
        if (found == null) {
            found = hasOpenTelemetry() ? OpenTelemetrySpans.of(beans) : Spans.NONE;
            spans = found;
        }
        return found;
    }

    private @Nullable Trace ofRequest() {
        try {
            // Asking the proxy would create and destroy a bean in each request that has no trace.
            return beans.getContext(RequestScoped.class).get(incomingBean) instanceof Incoming request
                    ? request.trace()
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
